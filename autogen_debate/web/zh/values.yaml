# Statuses, results, alerts and the rows of a comparison. Those of the ledger are in record/wording.
running: 进行中
waiting: 等待处理
interrupted: 已中断
decided: 已有结论
no verdict: 未作出裁决
winner: 已选出结果
token spike: token 用量激增
repeating role: 发言重复
format errors: 回复格式错误
Verdict: 结论
Settings that differ: 设置差异
Objections: 异议
Cost: 用量与费用
Result: 结果
Decided by: 决定人
Calls: 调用次数
US dollars: 费用（美元）
Seconds: 耗时（秒）
both: 两场都有
one: 仅一场有
unknown: 未知
rounds: 轮数
gates: 人工确认
checklist: 核对清单
name: 辩论模式
description: 说明
proposal: 方案
background: 背景
constraints: 约束条件
