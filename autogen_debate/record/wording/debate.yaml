# Every sentence that code writes into a debate. Other languages get the English.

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
value_conceded: {en: conceded, zh: 承认}
value_tie: {en: a tie, zh: 平局}
value_no_majority: {en: no majority, zh: 未达多数}
value_too_close: {en: too close, zh: 难分胜负}
value_none_of_these: {en: none of these, zh: 均不可取}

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
answer: {en: Answer, zh: 答案}
action: {en: Action, zh: 行动项}
on_option: {en: "On {label}", zh: "关于 {label}"}

# Votes
result_winner: {en: "It won {votes} of {cast} votes.", zh: "在 {cast} 票中获得 {votes} 票。"}
result_ranked: {en: "It ranks first on {cast} ballots, with {votes} points.", zh: "在 {cast} 张排序选票中以 {votes} 分居首。"}
result_tie: {en: The leading options are level., zh: 领先的选项得票相同。}
result_no_majority:
  en: "The leading option has {votes} of {cast} votes, which is less than the share required."
  zh: "领先的选项在 {cast} 票中获得 {votes} 票，未达到规定比例。"
result_too_close:
  en: The winner changed with the order in which the sides were read.
  zh: 调换双方的阅读顺序后，胜方随之改变。
no_quorum:
  en: "No quorum: {cast} answered, and {quorum} are needed. {causes}"
  zh: "未达法定人数：{cast} 人作答，至少需要 {quorum} 人。{causes}"
ballots_missing:
  en: "The vote has no result: a missing ballot might change it. {causes}"
  zh: "表决没有结果：缺失的选票可能改变结果。{causes}"

# Choices
advocate_for: {en: "{name} for {option}", zh: "{option} 的{name}"}
against: {en: "Against {option}", zh: "针对 {option}"}
option_unheard:
  en: "An option went unheard, so none is chosen. {causes}"
  zh: "有选项未能得到陈述，因此不作选择。{causes}"
readings_differ:
  en: What is known does not separate the options. The choice changed with the order in which they were read.
  zh: 现有信息不足以分出高下：调换选项的阅读顺序后，结论随之改变。
guard_must: {en: "the option chosen fails a criterion that must be met: {detail}", zh: "所选方案未满足必须满足的标准：{detail}"}
guard_incomplete: {en: the table or the deciding fact is missing., zh: 缺少对比表或决定性的事实。}
how_frame:
  en: "Write the context on the first line, and then one criterion a line, as 'NAME: TEST'."
  zh: "第一行写背景，其后每行一条标准，格式为 '名称: 检验方法'。"
how_plead:
  en: "Write your case, and then one objection a line, as 'option_2 high: PROBLEM'."
  zh: "先写下你的主张，其后每行一条异议，格式为 'option_2 高: 问题'。"
how_defend: {en: "Answer each objection.", zh: 请答复每条异议。}
how_weigh:
  en: "Write your choice and why, as '{example}|too_close|none_of_these: REASON'."
  zh: "请写下你的选择和理由，格式为 '{example}|too_close|none_of_these: 理由'。"

# Guards
sent_back: {en: "{name} was asked again: {fault}", zh: "已要求{name}重新发言：{fault}"}
flagged: {en: "{name}, also when asked again: {fault}", zh: "{name}重新发言后问题仍在：{fault}"}
guard_stance: {en: the turn argues for the other side., zh: 发言倒向了对方立场。}
guard_agreement: {en: the turn agrees without giving a reason., zh: 发言只是附和，没有给出理由。}
guard_hedging: {en: the ruling makes no choice., zh: 裁决没有作出选择。}
guard_impersonation: {en: "the turn speaks as {detail}.", zh: "发言冒用了{detail}的身份。"}
guard_novelty: {en: "{detail} of the turn repeats earlier points.", zh: "发言中有 {detail} 重复了已有观点。"}
guard_content: {en: "the turn breaks the content rule ({detail}).", zh: "发言违反了内容规则（{detail}）。"}
guard_dropped: {en: the new turn leaves out objections of the one before., zh: 重新发言时遗漏了此前提出的异议。}
guard_syntax: {en: "the file is not valid Python ({detail}).", zh: "文件不是有效的 Python 代码（{detail}）。"}
guard_ballot: {en: the ballot's winner has the lower score. The winner counts., zh: 选票上的胜方得分更低，以所选胜方为准。}
guard_too_few: {en: "the turn has fewer than the {detail} objections required.", zh: "异议少于规定的 {detail} 项。"}
guard_edit: {en: "the edit for {detail} changes nothing.", zh: "针对 {detail} 的修改没有改动任何内容。"}
guard_mend: {en: "it calls {detail} mended, but quotes no change.", zh: "认定 {detail} 已修复，却没有引出相应的改动。"}
guard_groundless: {en: it rejects with no objection standing., zh: 在没有任何异议成立的情况下作出否决。}
guard_late: {en: it asks for a revision only over points that the last review let pass., zh: 仅凭上一版评审未作要求的问题就要求修改。}
guard_oscillation: {en: "the edit for {detail} would undo another, and is not made.", zh: "针对 {detail} 的修改会撤销另一处修改，因此未予应用。"}
oscillation:
  en: "The proposal has swung back to an earlier version ({ids})."
  zh: "方案又改回了先前的版本（{ids}）。"
off_question: {en: "The conclusion may have left the question: {reason}", zh: "结论可能偏离了议题：{reason}"}
scored:
  en: "The evaluator scored the answers {score} of 10: {reason}"
  zh: "评估者给答复打了 {score} 分（满分 10）：{reason}"
summarised: {en: "The talk up to round {round} is now shown as a summary.", zh: "第 {round} 轮及之前的发言已改为摘要。"}
evaluate_failed: {en: "The evaluator gave no score: {cause}", zh: "评估者未能打分：{cause}"}
summarise_failed: {en: "Older rounds could not be summarised: {cause}", zh: "未能为较早的轮次生成摘要：{cause}"}
relevance_failed: {en: "The conclusion was not checked against the question: {cause}", zh: "未能核对结论是否切题：{cause}"}
screen_failed: {en: "A turn was not checked against the content rule: {cause}", zh: "有发言未经内容规则检查：{cause}"}
merged: {en: "These answers mean the same, and count as one: {answers}", zh: "以下答案意思相同，合并为一项：{answers}"}
merge_failed:
  en: "The answers were not compared, so two that mean the same may have split the vote: {cause}"
  zh: "未能比较各答案，意思相同的答案可能分散了票数：{cause}"
compare_failed: {en: "Repetition was checked by words only: {cause}", zh: "重复检查仅按字面进行：{cause}"}

# Gates
gate_after: {en: "The phase {phase} has ended.", zh: "{phase} 阶段已结束。"}
gate_no_consensus: {en: "The argument closed without consensus. {reason}", zh: "辩论结束时仍未达成共识。{reason}"}
gate_refused_high: {en: "The proposer will not fix a high objection: {ids}.", zh: "提案方拒绝修改高严重度的异议：{ids}。"}
gate_budget: {en: The budget is nearly spent., zh: 预算即将用完。}
gate_drift: {en: "The debate is drifting. {reason}", zh: "辩论出现偏移。{reason}"}
gate_sign_off: {en: "The decision needs a sign-off: {decision}. {reason}", zh: "结论有待签核：{decision}。{reason}"}
gate_turn: {en: "It is your turn, as {name}. {how}", zh: "轮到你以{name}的身份发言。{how}"}
how_gate:
  en: "Write 'approve', 'reject: REASON', 'O1=dismissed: REASON', or guidance for the panel. Write nothing to answer later."
  zh: "请输入“批准”、“否决：理由”、“O1=dismissed：理由”，或给评审团的指示；留空则稍后再答。"
how_speak: {en: Write what you have to say., zh: 请写下你的发言。}
how_propose: {en: Write the proposal., zh: 请写下方案。}
how_position: {en: "Write your answer on the first line, and your reasons below it.", zh: 第一行写答案，其后写理由。}
how_challenge:
  en: "Write one objection a line, such as 'high: there is no backup', or write 'satisfied'."
  zh: "每行写一条异议，如 'high: 没有备份'；没有异议请写 'satisfied'。"
how_answer: {en: "Answer each objection.", zh: 请答复每条异议。}
how_rule: {en: Give your rulings., zh: 请作出裁决。}
how_vote: {en: "Write your choice and why, such as '{example}: REASON'.", zh: "请写下你的选择和理由，如 '{example}: 理由'。"}
how_plan: {en: "Write one file a line, as 'PATH: PURPOSE'.", zh: "每行写一个文件，格式为 '路径: 用途'。"}
how_write: {en: "Write the content of {path}.", zh: "请写下 {path} 的内容。"}
how_lines: {en: "Give these lines:", zh: 请写出以下各行：}
waiting: {en: Waiting for a person, zh: 等待人工处理}
interventions: {en: By people, zh: 人工干预}
did_approve: {en: approved, zh: 批准}
did_reject: {en: rejected, zh: 否决}
did_speak: {en: took a turn, zh: 发言}
did_guide: {en: "gave guidance: {text}", zh: "给出指示：{text}"}
did_grant: {en: "granted round {round}", zh: "追加第 {round} 轮"}
did_overrule: {en: "ruled {id} {ruling}", zh: "将 {id} 改判为{ruling}"}
did_decide: {en: "set the decision to {decision}", zh: "将结论改为{decision}"}
did_check: {en: "confirmed: {text}", zh: "已确认：{text}"}
set_aside: {en: "{name} set the judge's decision aside, and gave no reason.", zh: "{name}推翻了裁判的结论，未说明理由。"}
signed_at: {en: "Signed off by {name}, {time}.", zh: "{name}于 {time} 签核。"}
rejected_at: {en: "Rejected by {name}, {time}.", zh: "{name}于 {time} 否决。"}
overruled_at: {en: "Decision set by {name}, {time}.", zh: "{name}于 {time} 改定结论。"}
decided_by: {en: "This decision is {name}'s, not the panel's.", zh: "该结论由{name}作出，而非评审团。"}

# Why a debate stopped
counted: {en: The votes are counted., zh: 计票已完成。}
rejected_by: {en: "{name} rejected it.", zh: "{name}已否决。"}
nothing_to_review: {en: "There is nothing to review, so no model was called.", zh: 没有可评审的内容，未调用任何模型。}
converged: {en: "The evaluator scored the answers {score} of 10.", zh: "评估者给答复打了 {score} 分（满分 10）。"}
deadlock: {en: "The argument is deadlocked: the last round brought no progress.", zh: 辩论陷入僵局：最近一轮没有进展。}
stances_met: {en: "The sides have been close for {rounds} rounds.", zh: "双方立场已连续 {rounds} 轮接近。"}
granted_over: {en: The round that a person granted is over., zh: 人工追加的轮次已结束。}
ruled: {en: The judge has ruled., zh: 裁判已作出裁决。}
round_limit: {en: "The limit of {rounds} round(s) was reached.", zh: "已达到 {rounds} 轮的上限。"}
consensus: {en: No objection is left open., zh: 已没有未解决的异议。}
repetition: {en: The speakers are repeating earlier points., zh: 发言开始重复已有的观点。}
exhausted: {en: Nobody has anything left to argue., zh: 各方已没有可争论的内容。}
selector_closed: {en: The selector closed the argument., zh: 发言选择器结束了辩论。}
budget_closed:
  en: The argument was closed early, to keep enough of the budget for the verdict.
  zh: 为给裁决留出预算，辩论提前结束。
budget_too_small:
  en: The budget does not cover the opening and a verdict, so no model was called. Raise it, then resume.
  zh: 预算不足以完成开场和裁决，因此未调用任何模型。请提高预算后继续。
budget_skipped:
  en: "The phase {phase} was left out, to keep enough of the budget for the verdict."
  zh: "为给裁决留出预算，跳过了阶段 {phase}。"
step_cap:
  en: "The debate reached its cap of {steps} steps. Check the selector and the conditions, or raise max_steps."
  zh: "辩论达到 {steps} 步的上限。请检查选择器和终止条件，或调高 max_steps。"
no_challenger: {en: "No challenger was heard. {causes}", zh: "没有任何质疑方发言。{causes}"}
no_ruling: {en: The debate ended before the judge ruled., zh: 辩论在裁判作出裁决之前结束。}
rejection_withheld:
  en: The judge would reject, but no objection stands to support that. Its reason is in the full report. Resume to have it decide again.
  zh: 裁判倾向于否决，但没有任何成立的异议可作依据。其理由见完整报告。恢复辩论可让裁判重新裁决。
approval_withheld_unread:
  en: "The judge would approve, but part of the proposal was not read: {causes} Start a new debate with that part as text, or without it."
  zh: "裁判倾向于通过，但方案有一部分未能读取：{causes} 请将这部分转为文本或去掉，再发起新的辩论。"
approval_withheld:
  en: "The judge would approve, but part of the panel went unheard. {causes}"
  zh: "裁判倾向于通过，但有质疑方未能发言。{causes}"
cancelled: {en: The debate was cancelled., zh: 辩论已取消。}
workflow_ended:
  en: Its Temporal workflow was {status} before the debate ended.
  zh: 辩论结束之前，其 Temporal 工作流已结束（{status}）。
status_running: {en: The debate is still running., zh: 辩论仍在进行。}
status_interrupted: {en: The debate was interrupted., zh: 辩论被中断。}

# Warnings
revise_for_high:
  en: "The judge approved, but a high objection stands ({ids}), so the decision is revise."
  zh: "裁判给出通过，但仍有高严重度的异议成立（{ids}），因此结论改为修改后再议。"
revise_for_unseen:
  en: "The judge approved, but no challenger saw the edits for {ids}, so the decision is revise."
  zh: "裁判给出通过，但针对 {ids} 的修改未经任何质疑方复核，因此结论改为修改后再议。"
revise_for_tests:
  en: The judge approved, but the tests failed, so the decision is revise.
  zh: 裁判给出通过，但测试未通过，因此结论改为修改后再议。
not_executed:
  en: The code and its tests have not been run. Code runs only through a code executor that you pass.
  zh: 代码及其测试尚未运行。只有传入代码执行器时才会运行代码。
usage_estimated:
  en: Some token counts are estimates, because the server reported none.
  zh: 服务器未返回用量，部分 token 数为估算值。
picture_unseen:
  en: "{name} from {source} went unheard, since no reviewer's model has seen it."
  zh: "{source} 发来的图片（{name}）未经任何评审方的模型查看。"
pictures_hidden:
  en: "{model} cannot see, so {name} was not shown the pictures."
  zh: "{model} 不能识图，{name}没有看到图片。"
scripted:
  en: This debate is scripted for a test, wholly or in part. It is no real review.
  zh: 本场辩论全部或部分由测试脚本生成，并非真实的评审。
reviewed_by_score:
  en: >-
    Scores from the token probabilities of {model} chose the passages and the severities. An objection's words were
    written afterwards, and may miss the real flaw.
  zh: 段落的选取和严重度来自 {model} 的 token 概率评分。异议的文字是事后写出的，可能没有说中真正的问题。
rulings_by_score:
  en: The rulings are scores from {model}, and not its reasoning.
  zh: 各项裁决是 {model} 的评分，并非它的推理。
other_answer:
  en: "Before it read the proposal, {model} worked the question out and got another answer, which may be the wrong one: {answer}"
  zh: "{model} 在阅读方案之前独立求解，得到了不同的答案（该答案也可能有误）：{answer}"
step_by_numbers:
  en: Code then chose the first step with a number that the model's working lacks. Its score is that of the whole text.
  zh: 程序随后选取了第一个含有模型解答中所没有数字的步骤，其评分即全文的评分。
scores_on_code:
  en: On code, the scores of {model} are no better than a guess.
  zh: 对于代码，{model} 的评分不比随机猜测更准。
flagged_over_cap:
  en: "Scores flagged more passages than the panel may raise. Read these too, or raise max_objections: {passages}"
  zh: "评分标出的段落多于评审组可提出的异议数。请一并查看以下段落，或调高 max_objections：{passages}"
ruled_by_score:
  en: "By score, not by argument: {score} of 100, where {least} or more upholds."
  zh: "依据评分而非论证：{score} 分（满分 100，达到 {least} 分即成立）。"
counted_revise:
  en: "Code decided this from the rulings, and the model gave no reasons. Objections that call for a change: {count}."
  zh: "此结论由程序根据各项裁决得出，模型未给出理由。要求修改的异议：{count} 项。"
counted_approve:
  en: >-
    Code decided this from the rulings, and the model gave no reasons. No objection calls for a change, which does not
    prove the proposal sound.
  zh: "此结论由程序根据各项裁决得出，模型未给出理由。没有异议要求修改，但这并不证明方案没有问题。"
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
proposal_cut:
  en: "The proposal does not fit the context of {model}, so {name} saw only its beginning."
  zh: "方案超出 {model} 的上下文长度，{name}只看到开头部分。"
retrieved:
  en: "The background does not fit the context of {model}, so {name} saw only the passages that match its task best."
  zh: "背景材料超出 {model} 的上下文长度，{name}只看到与其任务最相关的段落。"
changes_cut:
  en: "The changes and settled points do not all fit the context of {model}, so {name} saw only some."
  zh: "本版的改动和已有定论超出 {model} 的上下文长度，{name}只看到其中一部分。"
history_cut:
  en: "Earlier turns do not all fit the context of {model}, so {name} saw only the latest."
  zh: "此前的发言超出 {model} 的上下文长度，{name}只看到最近的部分。"
over_cap:
  en: "{name} raised more objections than its cap allows. All were kept."
  zh: "{name}提出的异议超过上限，已全部保留。"
objection_withheld:
  en: "An unusable reply of {name} held an objection that breaks the content rule. It is left out; the transcript's calls have it."
  zh: "{name}的一条无法使用的回复中有一项违反内容规则的异议，未予收录；可在记录的调用中查看。"
prose_reply:
  en: "{name} gave a reply that could not be read, and then raised no objection. It said: {words}"
  zh: "{name}给出了一条无法解析的回复，之后未提出异议。原文：{words}"
pick_failed:
  en: "The model could not pick a speaker, so the phase's own order was used: {cause}"
  zh: "模型未能选出发言人，已按阶段的默认顺序发言：{cause}"
git_left_out: {en: "Not reviewed, as lock files or generated files: {files}", zh: "以下锁文件或生成的文件未评审：{files}"}
git_uncommitted: {en: Uncommitted changes were not reviewed., zh: 未提交的改动未评审。}
git_gone:
  en: "The reviewed commit is not to be found on this machine, so the panel saw only the diff."
  zh: 本机上找不到被评审的提交，评审团只看到了 diff。
file_skipped: {en: "Not read: {cause}", zh: "未读取：{cause}"}
