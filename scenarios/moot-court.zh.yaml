# debate run --scenario scenarios/moot-court.zh.yaml
extends: formal
name: moot-court
question: 公司应当向下班后在工作群里处理事务的员工支付加班费。
background: >-
  某员工半年内有一百二十个晚上在工作群里回复客户，每次十分钟到两小时不等。公司规定加班须事先审批，该员工从未申请；
  但主管多次在群里要求“看到请马上处理”。

roles:
  moderator:
    display_name: 书记员
    profile: 你只陈述案情和双方的主张，不发表意见。
  pro:
    display_name: 原告代理人
    profile: 你代理员工，主张公司应当支付加班费。
    do_not: [编造法条或案例, 改变立场]
  con:
    display_name: 被告代理人
    profile: 你代理公司，主张不应支付加班费。
    do_not: [编造法条或案例, 改变立场]
  judge:
    display_name: 审判长
    profile: 你依据事实认定、法律适用和对对方主张的回应来评判。
