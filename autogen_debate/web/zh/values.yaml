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
name: 名称
description: 说明
proposal: 方案
background: 背景
constraints: 约束条件
language: 语言
goal: 目标
files: 背景资料
options: 候选项
roles: 席位
phases: 阶段
display_name: 名称
focus: 关注什么
profile: 身份设定
procedure: 检查步骤
do_not: 禁止事项
group: 分组
model: 模型
base_url: 服务地址
kind: 类型
speakers: 发言席位
stage: 所处环节
decisions: 可选结论
close_when: 结束条件
max_objections: 异议数量上限
parent: 上一场辩论
id: 编号
relation: 关系
version: 版本
temperature: 温度
