"""The group chat, and the agent that puts it into other AutoGen apps."""
