# Each provider's OpenAI-compatible endpoint. The first region is the default.
# json: the strictest reply format to try. limit: the field that caps a reply. prices: its id in genai-prices.
openai:
  regions: {global: {url: "https://api.openai.com/v1", key: OPENAI_API_KEY}}
  url_variable: OPENAI_BASE_URL
  limit: max_completion_tokens
  limit_elsewhere: max_tokens  # Compatible servers may ignore the newer field without a word.
  prices: openai
azure:
  regions: {global: {key: AZURE_OPENAI_API_KEY}}
  url_variable: AZURE_OPENAI_ENDPOINT
  url_path: /openai/v1
  limit: max_completion_tokens
  schema_bounds: false
  schema_properties: 100
  prices: azure
anthropic:
  regions: {global: {url: "https://api.anthropic.com/v1", key: ANTHROPIC_API_KEY}}
  json: prompt
  temperature: [0, 1]
  top_p: false
  prices: anthropic
gemini:
  regions: {global: {url: "https://generativelanguage.googleapis.com/v1beta/openai", key: GEMINI_API_KEY}}
  schema_references: false  # Its support for $ref differs by model.
  prices: google
glm:
  regions:
    cn: {url: "https://open.bigmodel.cn/api/paas/v4", key: ZHIPUAI_API_KEY}
    global: {url: "https://api.z.ai/api/paas/v4", key: ZAI_API_KEY, prices: zai}
  json: json_object
  temperature: [0.01, 1]
  prices: zhipuai
deepseek:
  regions: {global: {url: "https://api.deepseek.com", key: DEEPSEEK_API_KEY}}
  json: json_object
  prices: deepseek
qwen:
  regions:
    cn: {url: "https://dashscope.aliyuncs.com/compatible-mode/v1", key: DASHSCOPE_API_KEY}
    global: {url: "https://dashscope-intl.aliyuncs.com/compatible-mode/v1", key: DASHSCOPE_API_KEY}
  json: json_object
  temperature: [0, 1.99]
moonshot:
  regions:
    global: {url: "https://api.moonshot.ai/v1", key: MOONSHOT_API_KEY}
    cn: {url: "https://api.moonshot.cn/v1", key: MOONSHOT_API_KEY}
  json: json_object
  limit: max_completion_tokens
  temperature: null  # Recent models accept one value only.
  top_p: false
  prices: moonshotai
openrouter:
  regions: {global: {url: "https://openrouter.ai/api/v1", key: OPENROUTER_API_KEY}}
  enforces_schema: false  # It depends on the route.
  extra_body: {plugins: [{id: context-compression, enabled: false}]}  # Else the middle of a long prompt is dropped.
  prices: openrouter
ollama:
  regions: {local: {url: "http://localhost:11434/v1", key: OLLAMA_API_KEY}}
  self_hosted: true
vllm:
  regions: {local: {url: "http://localhost:8000/v1", key: VLLM_API_KEY}}
  self_hosted: true
llamacpp:
  regions: {local: {url: "http://127.0.0.1:8080/v1", key: LLAMA_API_KEY}}
  self_hosted: true
