# Every sentence that code writes into a turn or a report. Other languages get the English.

# Ledger values
value_approve: {en: approve, zh: 通过}
value_revise: {en: revise, zh: 修改后再议}
value_reject: {en: reject, zh: 否决}
value_high: {en: high, zh: 高}
value_medium: {en: medium, zh: 中}
value_low: {en: low, zh: 低}
value_open: {en: open, zh: 未解决}
value_frozen: {en: frozen, zh: 已冻结}
value_resolved: {en: resolved, zh: 已解决}
value_upheld: {en: upheld, zh: 成立}
value_dismissed: {en: dismissed, zh: 驳回}
value_fixed: {en: fixed, zh: 已修改}
value_disputed: {en: disputed, zh: 不认同}
value_accepted: {en: accepted as a risk, zh: 接受风险}

default_question: {en: "Should this proposal go ahead?", zh: 这个方案是否可行？}

# Turns
repeats: {en: "repeats {id}", zh: "重复 {id}"}
satisfied: {en: Satisfied., zh: 没有异议。}
nothing_new: {en: No new objection., zh: 没有新的异议。}
judge_decides: {en: "Decision:", zh: 结论：}
absent: {en: "{name} was not heard: {cause}", zh: "{name}未能发言：{cause}"}
not_called: {en: it was not called to read the whole proposal., zh: 未被安排读完整个方案。}
in_round: {en: "{phase}, round {round}", zh: "{phase}，第 {round} 轮"}
turn_tokens: {en: "{tokens} tokens, {total} so far", zh: "{tokens} tokens，累计 {total}"}

# Why a debate stopped
ruled: {en: The judge has ruled., zh: 裁判已作出裁决。}
round_limit: {en: "The limit of {rounds} round(s) was reached.", zh: "已达到 {rounds} 轮的上限。"}
consensus: {en: No objection is left open., zh: 已没有未解决的异议。}
repetition: {en: The speakers are repeating earlier points., zh: 发言开始重复已有的观点。}
exhausted: {en: Nobody has anything left to argue., zh: 各方已没有可争论的内容。}
selector_closed: {en: The selector closed the argument., zh: 发言选择器结束了辩论。}
budget_closed:
  en: The argument was closed early, to keep enough of the budget for the verdict.
  zh: 为给裁决留出预算，辩论提前结束。
step_cap:
  en: "The debate reached its cap of {steps} steps. Check the selector and the conditions, or raise max_steps."
  zh: "辩论达到 {steps} 步的上限。请检查选择器和终止条件，或调高 max_steps。"
no_challenger: {en: "No challenger was heard. {causes}", zh: "没有任何质疑方发言。{causes}"}
no_ruling: {en: The debate ended before the judge ruled., zh: 辩论在裁判作出裁决之前结束。}
approval_withheld:
  en: "The judge would approve, but part of the panel went unheard. {causes}"
  zh: "裁判倾向于通过，但有质疑方未能发言。{causes}"
cancelled: {en: The debate was cancelled., zh: 辩论已取消。}
status_running: {en: The debate is still running., zh: 辩论仍在进行。}
status_interrupted: {en: The debate was interrupted., zh: 辩论被中断。}

# Warnings
revise_for_high:
  en: "The judge approved, but a high objection stands ({ids}), so the decision is revise."
  zh: "裁判给出通过，但仍有高严重度的异议成立（{ids}），因此结论改为修改后再议。"
revise_for_unseen:
  en: "The judge approved, but no challenger saw the edits for {ids}, so the decision is revise."
  zh: "裁判给出通过，但针对 {ids} 的修改未经任何质疑方复核，因此结论改为修改后再议。"
usage_estimated:
  en: Some token counts are estimates, because the server reported none.
  zh: 服务器未返回用量，部分 token 数为估算值。
small_model:
  en: >-
    {model} is a small model, meant for trying things out: it misses flaws and makes some up. For a real decision name a
    stronger one, such as --model deepseek:NAME or --model openai:NAME --base-url URL.
  zh: >-
    {model} 是仅供试用的小模型，会漏掉问题，也会编造问题，中文能力较弱。正式评审请指定更强的模型，例如 --model deepseek:NAME 或
    --model openai:NAME --base-url URL。
parameter_dropped:
  en: "{model} refused {parameter}, so it was left out."
  zh: "{model} 不接受 {parameter}，已省略该参数。"
parameter_replaced:
  en: "{model} refused {parameter}, so {replacement} was sent in its place."
  zh: "{model} 不接受 {parameter}，已改用 {replacement}。"
fell_back:
  en: "{name} spoke through {model}, after this failure: {cause}"
  zh: "{name}改用 {model} 发言，此前的故障：{cause}"
truncated:
  en: "{cause} The prompt was sent again in smaller parts."
  zh: "{cause} 提示词已拆小后重新发送。"
sections:
  en: "The proposal does not fit the context of {model}, so {name} saw it in sections and may miss what spans two of them."
  zh: "方案超出 {model} 的上下文长度，{name}分段阅读，可能遗漏跨段的问题。"
retrieved:
  en: "The background does not fit the context of {model}, so {name} saw only the passages that match its task best."
  zh: "背景材料超出 {model} 的上下文长度，{name}只看到与其任务最相关的段落。"
history_cut:
  en: "Earlier turns do not all fit the context of {model}, so {name} saw only the latest."
  zh: "此前的发言超出 {model} 的上下文长度，{name}只看到最近的部分。"
over_cap:
  en: "{name} raised more objections than its cap allows. All were kept."
  zh: "{name}提出的异议超过上限，已全部保留。"
pick_failed:
  en: "The model could not pick a speaker, so the phase's own order was used: {cause}"
  zh: "模型未能选出发言人，已按阶段的默认顺序发言：{cause}"
file_skipped: {en: "Not read: {cause}", zh: "未读取：{cause}"}

# The report
decision: {en: "Decision: {decision}", zh: "结论：{decision}"}
no_verdict: {en: No verdict, zh: 未作出裁决}
question: {en: Question, zh: 议题}
tally:
  en: "Objections: {upheld} upheld, {resolved} resolved, {dismissed} dismissed"
  zh: "异议：成立 {upheld} 项，已解决 {resolved} 项，驳回 {dismissed} 项"
tally_open: {en: ", {open} not ruled on", zh: "，未裁决 {open} 项"}
warnings: {en: Warnings, zh: 警告}
heading_upheld: {en: Upheld objections, zh: 成立的异议}
heading_open: {en: Objections not ruled on, zh: 未裁决的异议}
heading_resolved: {en: Resolved objections, zh: 已解决的异议}
heading_dismissed: {en: Dismissed objections, zh: 被驳回的异议}
raised_by: {en: Raised by, zh: 提出者}
also_raised: {en: "Raised again by {name} ({id})", zh: "{name}再次提出（{id}）"}
quote_not_found: {en: quote not found, zh: 未找到引文}
at_line: {en: "{source}, line {line}", zh: "{source} 第 {line} 行"}
revised_draft: {en: the panel's draft, zh: 评审中的草案}
scenario: {en: Scenario, zh: 触发场景}
impact: {en: Impact, zh: 影响}
fix: {en: Fix, zh: 建议}
edit: {en: Edit, zh: 修改为}
edit_failed: {en: no edit could be applied, zh: 修改未能应用}
ruling: {en: Ruling, zh: 裁决}
final_proposal: {en: Final proposal, zh: 最终方案}
as_submitted:
  en: "The verdict is about {source} as submitted, which was not changed."
  zh: "裁决针对提交时的 {source}，原文未被改动。"
with_edits: {en: "The text below has the proposer's edits for {ids}.", zh: "下文包含提案方针对 {ids} 所作的修改。"}
changes_required: {en: Changes required, zh: 必须作出的修改}
key_decisions: {en: Key decisions, zh: 关键决策}
assumptions: {en: Assumptions brought to light, zh: 揭示出的假设}
missing_information: {en: Missing information, zh: 缺少的信息}
risks: {en: Remaining risks, zh: 剩余风险}
dissent: {en: Dissent, zh: 保留意见}
actions: {en: Actions, zh: 行动项}
action_columns: {en: For | What | Owner | Due | Acceptance test, zh: 异议 | 事项 | 负责人 | 期限 | 验收标准}
unknown: {en: unknown, zh: 未知}
tokens_used: {en: Tokens used, zh: Token 用量}
usage_columns: {en: Seat | Model | Calls | Prompt | Completion | Cost, zh: 席位 | 模型 | 调用次数 | 输入 | 输出 | 费用}
total: {en: Total, zh: 合计}
footer: {en: "Debate {id}, {seconds} s. {reason}", zh: "辩论 {id}，用时 {seconds} 秒。{reason}"}
full_report:
  en: "The full report of debate {id} is in this message's metadata, under \"report\"."
  zh: "辩论 {id} 的完整报告见本消息 metadata 中的 \"report\"。"
colon: {en: ": ", zh: "："}
