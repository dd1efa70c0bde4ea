# Our own words in the account of a failed call, which is stored in English. The provider's words stay as they are.
Add credit or name another model, then resume: 请充值或换一个模型，然后继续
Check the API key, and that it belongs to this provider and region: 请检查 API 密钥，以及它是否属于该服务商和区域
It is read from {}: 密钥读取自 {0}
Check the model's name and the base URL: 请检查模型名称和服务地址
"Most servers need /v1 at its end:": 多数服务的地址须以 /v1 结尾：
The provider's content filter refused this, so it was not sent again: 内容被服务商的过滤器拒绝，因此没有重发
the connection failed: 连接失败
Check that the server is running, and any proxy: 请检查模型服务是否在运行，以及代理设置
"no usable reply in {} tries:": 尝试 {0} 次仍没有可用的回复：
the reply holds no JSON object: 回复中没有 JSON 对象
the JSON object is not closed: JSON 对象不完整
the JSON is malformed: JSON 格式有误
the reply is empty: 回复为空
the reply was cut off at its length limit: 回复达到长度上限，被截断
"the model refused:": 模型拒绝回答：
the server's answer holds no message: 模型服务的响应中没有消息
the server's answer is not JSON: 模型服务的响应不是 JSON
the server sent an empty stream: 模型服务返回了空的数据流
"timed out: no whole reply within {} seconds": 超时：{0} 秒内没有收到完整的回复
the budget left no room for a whole reply: 剩余预算不够一次完整的回复
the budget does not cover this call and the verdict: 预算不够完成这次调用和裁决
the time budget is spent: 时间预算已用完
the time budget ran out: 时间预算已用完
Raise it, then resume: 请提高预算，然后继续
