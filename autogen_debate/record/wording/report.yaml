# The headings and sentences of reports.

decision: {en: "Decision: {decision}", zh: "结论：{decision}"}
no_verdict: {en: No verdict, zh: 未作出裁决}
question: {en: Question, zh: 议题}
tally:
  en: "Objections: {upheld} upheld, {dismissed} dismissed"
  zh: "异议：成立 {upheld} 项，驳回 {dismissed} 项"
tally_resolved: {en: ", {resolved} resolved", zh: "，已解决 {resolved} 项"}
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
at_first_match:
  en: "{source}, line {line}: the first of {matches} places that match"
  zh: "{source} 第 {line} 行：共有 {matches} 处相同，这是第一处"
revised_draft: {en: the panel's draft, zh: 评审中的草案}
defence: {en: Best defence, zh: 最有力的辩护}
scenario: {en: Scenario, zh: 触发场景}
impact: {en: Impact, zh: 影响}
fix: {en: Fix, zh: 建议}
edit: {en: Edit, zh: 修改为}
edit_failed: {en: no edit could be applied, zh: 修改未能应用}
ruling: {en: Ruling, zh: 裁决}
final_proposal: {en: Final proposal, zh: 最终方案}
as_submitted:
  en: "The verdict is about {source} as submitted, which was not changed."
  zh: "裁决针对提交时的“{source}”，原文未被改动。"
reviewed_text: {en: "The text reviewed is by {names}.", zh: "受评审的文本来自 {names}。"}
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
final_tally: {en: Final tally, zh: 最终计票}
opening_tally: {en: Opening tally, zh: 首轮计票}
ranking: {en: Ranking, zh: 排序}
scores: {en: Scores, zh: 评分}
votes: {en: "Votes: {votes}", zh: "得票：{votes}"}
points: {en: "Points: {votes}", zh: "得分：{votes}"}
mean_score: {en: "Mean score: {score} of 10", zh: "平均分：{score}（满分 10）"}
also_given: {en: Also given as, zh: 另一种表述}
held_by: {en: Held by, zh: 提出者}
read_first: {en: "{name}, reading {first} first, chose {choice}", zh: "{name}先读{first}时选择{choice}"}
files: {en: Files, zh: 文件}
executed: {en: "{command} exited with {code}.", zh: "{command} 的退出码为 {code}。"}
guards: {en: Guards, zh: 守护记录}
parent_revises: {en: "Version {version} of the proposal, revised from debate {id}.", zh: "方案第 {version} 版，修订自辩论 {id}。"}
parent_follows: {en: "A follow-up to debate {id}.", zh: "辩论 {id} 的追问。"}
required_by: {en: "Changes required by the review of version {version}:", zh: "第 {version} 版评审要求的修改："}
stability: {en: "Stability over {runs} debates", zh: "{runs} 场辩论的稳定性"}
stable_decision: {en: "{decision}: {count} of {runs}", zh: "{decision}：{runs} 场中有 {count} 场"}
stability_columns: {en: Objection | Raised in | Standing in, zh: 异议 | 提出场次 | 成立场次}
tokens_used: {en: Tokens used, zh: Token 用量}
usage_columns: {en: Seat | Model | Calls | Prompt | Completion | Cost, zh: 席位 | 模型 | 调用次数 | 输入 | 输出 | 费用}
total: {en: Total, zh: 合计}
footer: {en: "Debate {id}, {seconds} s. {reason}", zh: "辩论 {id}，用时 {seconds} 秒。{reason}"}
full_report:
  en: "The full report of debate {id} is in this message's metadata, under \"report\"."
  zh: "辩论 {id} 的完整报告见本消息 metadata 中的 \"report\"。"
colon: {en: ": ", zh: "："}

# The memo
proposal_title: {en: Proposal, zh: 方案}
required_changes: {en: Required changes, zh: 必须修改}
reasons_against: {en: Reasons, zh: 主要理由}
minor_points: {en: Minor points, zh: 次要问题}
smallest_change: {en: Smallest change, zh: 最小改动}
what_to_do: {en: What to do, zh: 建议}
line: {en: "line {line}", zh: "第 {line} 行"}
behind_change: {en: "Point {number}: {ids}", zh: "第 {number} 点：{ids}"}
behind_remote: {en: "Upheld, but too remote to list: {ids}", zh: "成立但过于边缘，未列出：{ids}"}
not_ruled: {en: not ruled on, zh: 未经裁决}
judge_held: {en: "The judge had decided {decision}", zh: "裁判原本的结论是{decision}"}
severity_changed: {en: "{id} was raised as {raised} and ruled {ruled}", zh: "{id} 提出时严重度为{raised}，裁定为{ruled}"}
lowered: {en: "Lowered from high: {ids}", zh: "严重度由高下调：{ids}"}
unapplied:
  en: "The proposer's edits for {ids} could not be applied, so the revised text lacks them."
  zh: "提案方针对 {ids} 的修改未能应用，修订稿中没有这些修改。"
see_full:
  en: "To read them: `debate show {id} --full`"
  zh: "查看各条异议：`debate show {id} --full`"
full_stop: {en: ". ", zh: "。"}

# Versions
value_mended: {en: mended, zh: 已修复}
value_partly: {en: partly mended, zh: 部分修复}
value_standing: {en: still standing, zh: 仍然存在}
value_waived: {en: waived, zh: 已豁免}
value_cannot_tell: {en: cannot tell, zh: 无法判断}
version_counts:
  en: "Version {version}: {mended} mended, {partly} partly mended, {standing} standing, {waived} waived, {new} new."
  zh: "第 {version} 版：已修复 {mended} 项，部分修复 {partly} 项，仍然存在 {standing} 项，已豁免 {waived} 项，新增 {new} 项。"
counts:
  en: "{mended} mended, {partly} partly, {standing} standing, {waived} waived, {new} new"
  zh: "已修复 {mended} 项，部分修复 {partly} 项，仍然存在 {standing} 项，已豁免 {waived} 项，新增 {new} 项"
counts_first: {en: "{new} standing, {waived} waived", zh: "成立 {new} 项，已豁免 {waived} 项"}
versions: {en: Versions, zh: 各版本}
version_line: {en: "Version {version}, debate {id}: {decision}; {counts}", zh: "第 {version} 版，辩论 {id}：{decision}；{counts}"}
this_version: {en: " (this one)", zh: （本次）}
heading_mended: {en: Mended, zh: 已修复}
heading_waived: {en: Waived, zh: 已豁免}
waived_by: {en: "Waived by {name} at version {version}: {reason}", zh: "{name}在第 {version} 版豁免：{reason}"}
new_point: {en: new, zh: 新增}
new_in_old_text: {en: "new, but in the last version too", zh: 新发现，上一版已存在}
quote_of_earlier: {en: from an earlier version, zh: 引自较早的版本}
origin: {en: First raised, zh: 首次提出}
origin_in: {en: "version {version}, debate {id}", zh: "第 {version} 版，辩论 {id}"}
in_this_version: {en: "This version ({result})", zh: "本版（{result}）"}
mended_by: {en: New text, zh: 新文本}
taken_out: {en: Taken out, zh: 已删去}
no_change_found:
  en: "The model saw a mend, but quoted nothing that was added, moved or taken out: {reason}"
  zh: "模型认为已修复，但没有引出任何新增、移动或删去的文字：{reason}"

# The decision record
date: {en: Date, zh: 日期}
context: {en: Context, zh: 背景}
criteria: {en: Criteria, zh: 评判标准}
criterion: {en: Criterion, zh: 标准}
a_must: {en: "{name} (must)", zh: "{name}（必须满足）"}
options_compared: {en: Options compared, zh: 选项对比}
fit_strong: {en: Strong, zh: 优}
fit_adequate: {en: Adequate, zh: 可}
fit_weak: {en: Weak, zh: 弱}
fit_fails: {en: Fails, zh: 不满足}
fit_unknown: {en: Unknown, zh: 未知}
why: {en: "Why {option}", zh: "为什么选 {option}"}
case_for: {en: "The case for {option}", zh: "选 {option} 的理由"}
why_too_close: {en: Why it is too close, zh: 为什么难分胜负}
why_none_of_these: {en: Why none will do, zh: 为什么均不可取}
why_not: {en: Why not the others, zh: 为什么不选其他}
costs: {en: What it costs, zh: 代价}
reversed_by: {en: What would reverse it, zh: 何时应当改选}
settled_by: {en: What would settle it, zh: 什么能定下来}
assumed: {en: Assumptions, zh: 假设}
reading: {en: "Reading {first} first, the judge found: {choice}", zh: "先读 {first} 时，裁判的结论：{choice}"}
behind_cost: {en: "Behind cost {number}: {ids}", zh: "第 {number} 项代价源自 {ids}"}

# Alerts
alerts: {en: Alerts, zh: 提醒}
alert_token_spike:
  en: "One call of {name} used {tokens} tokens; the median call used {median}."
  zh: "{name}的一次调用用了 {tokens} 个 token，而各次调用的中位数是 {median}。"
alert_repeating_role: {en: "{name} repeated earlier points in {count} turns.", zh: "{name}有 {count} 次发言重复了已有观点。"}
alert_format_errors: {en: "{count} of {name}'s replies could not be read.", zh: "{name}有 {count} 次回复无法解析。"}

# The HTML report
next_actions: {en: Next actions, zh: 下一步}
no_objection_stands: {en: No objection stands., zh: 没有成立的异议。}
standing: {en: Objections that stand, zh: 成立的异议}
objections: {en: Objections, zh: 异议}
owner: {en: Owner, zh: 负责人}
due: {en: Due, zh: 期限}
acceptance_test: {en: Acceptance test, zh: 验收标准}
margin: {en: The proposal with its objections, zh: 方案与批注}
margin_submitted: {en: "As submitted: {source}. ", zh: "以下是“{source}”提交时的原文。"}
margin_drafted: {en: "The panel's first draft. ", zh: 评审中的初稿。}
margin_help:
  en: A marked passage or a note leads to its thread. A dotted line marks an objection that no longer stands.
  zh: 点击标出的文字或批注，可查看完整讨论。虚线表示该异议已解决、驳回或豁免。
margin_folded: {en: "{count} lines that no objection quotes", zh: "{count} 行未被异议引用"}
margin_point: {en: "Point {number} of the memo", zh: "见结论第 {number} 点"}
margin_repeats: {en: "Repeats {id}", zh: "与 {id} 重复"}
margin_repeated: {en: "Raised again as {ids}", zh: "再次提出：{ids}"}
margin_matches: {en: "The first of {matches} places that match", zh: "共有 {matches} 处相同，这是第一处"}
margin_unplaced: {en: Not tied to a passage of this text, zh: 未对应到文中段落的异议}
margin_show: {en: Show in the proposal, zh: 在方案中查看}
no_quote: {en: no quote, zh: 没有引文}
first_to_final: {en: From first to final proposal, zh: 方案的变化}
lines_unchanged: {en: "{count} unchanged lines", zh: "{count} 行未改动"}
by_round: {en: By round, zh: 各轮情况}
open_objections: {en: Open objections, zh: 未解决的异议}
consensus_share: {en: Consensus, zh: 共识程度}
round_number: {en: "Round {round}", zh: "第 {round} 轮"}
at_start: {en: Opening, zh: 开场}
at_end: {en: End, zh: 结束}
timeline: {en: Timeline, zh: 时间线}
seconds: {en: "{seconds} s", zh: "{seconds} 秒"}
failed_call: {en: Failed call, zh: 失败的调用}
transcript: {en: Transcript, zh: 发言记录}
prompt_and_reply: {en: Prompt and reply, zh: 提示词与回复}
novelty: {en: "{share} new", zh: "新内容 {share}"}
in_progress: {en: In progress, zh: 进行中}
more_warnings: {en: "Warnings: {count}", zh: "警告 {count} 条"}

# Verifying a revision
verified: {en: "Checks met: {met} of {count}", zh: "已满足的检查：{count} 项中的 {met} 项"}
value_met: {en: met, zh: 已满足}
value_unmet: {en: unmet, zh: 未满足}
value_unchecked: {en: not checked, zh: 未能检查}
repeats_left: {en: "{ids} is not mended. {reason}", zh: "{ids} 尚未修复。{reason}"}
test_failed: {en: Its test fails., zh: 对应的测试未通过。}
sarif_rule: {en: An objection that stands after the panel's debate., zh: 经评审团辩论后仍然成立的异议。}
sarif_no_line: {en: This finding is tied to no line., zh: 此问题未对应到具体的行。}
post_other_commit:
  en: "This review is of commit {commit}, which is not the head of this pull request."
  zh: 本次评审针对的是提交 {commit}，它不是此拉取请求的最新提交。
post_cut:
  en: "This is cut to the length that GitHub allows. The whole of it is in the report of debate {id}."
  zh: 内容超出 GitHub 的长度限制，已截断。完整内容见辩论 {id} 的报告。
