"""Model calls about a finished debate: is a revision good enough, and did the debate improve the proposal?"""
