# The descriptions of routes, objects and keys on the API page.
A built-in format.: 内置的辩论模式。
"A document: its `text`, or the bytes of a file in `base64`.":
  一份文档：用 `text` 给出文字，或用 `base64` 给出文件内容。
A guard stepped in. What is `flagged` has stayed in the debate, and is a warning in the report.:
  一次自动检查的介入。标为 `flagged` 的内容仍留在辩论中，并在报告里列为警告。
A person accepts the risk.: 有人接受了这项风险。
A person's answer at a gate.: 人工确认时给出的答复。
Accept the risk of objections that stand, in this version and every later one.:
  豁免仍然成立的异议，对本版及后续各版均有效。
An objection that no longer stands. Seats see it, so that it does not come back in new words.:
  已不再成立的异议。各席位都能看到，以免换个说法再提。
Answer the gate at which a debate waits, and carry on.: 答复正在等待的人工确认，并继续辩论。
Any text.: 任意文字。
Background.: 背景资料。
Carry on with a debate that stopped.: 继续一场已停止的辩论。
Carry on with another of the server's models.: 改用服务器提供的另一个模型继续。
Correct a recorded outcome, named by its `id`.: 按 `id` 更正一条事后记录。
Decided debates to show as background.: 作为背景参考的、已有结论的辩论。
Delete a saved panel. Its debates stay.: 删除已保存的评审团，它的辩论记录会保留。
Every event, with each prompt and reply.: 全部事件，含每次的提示词和回复。
"For all seats: one of the server's models.": 所有席位使用的模型，须是服务器提供的模型之一。
Give a question, a proposal or both.: 议题和方案至少提供一项。
Have the same panel review the next version of a decided debate's proposal, in a new debate.:
  发起一场新辩论，由原评审团评审方案的新版本。原辩论须已有结论。
How one option fares on one criterion.: 某个候选项在某条标准上的表现。
Measures over all debates.: 全部辩论的统计。
Names it within its debate.: 它在本场辩论中的编号。
Names or uploads to choose among. They select the format choice.:
  候选项的名称或上传的文件。提供后默认使用 choice 模式。
Of objections, without repeats. `new` counts those that stand.: 去重后的异议数量。`new` 只计仍然成立的。
One review in a proposal's line.: 方案历次评审中的一次。
Only a label.: 仅用于显示。
Record something that really went wrong.: 记录后来实际发生的问题。
Remove a recorded outcome.: 删除一条事后记录。
Save a panel under a name. 409 if the name is taken, unless `replace` is true.:
  以指定名称保存评审团。名称已存在且 `replace` 不为 true 时返回 409。
"Server-sent events: `record` for each stored event after that position, `text` for words as they arrive, and `end` when the debate is no longer running.":
  服务器推送事件（SSE）：该位置之后每个已保存的事件对应一条 `record`，实时生成的文字为 `text`，辩论停止时发送 `end`。
Something that really went wrong, and the objection that foresaw it, if one did.:
  实际发生的问题，以及预见到它的异议（如有）。
Start a debate. The same request with the same Idempotency-Key gives 200 and the first debate.:
  发起辩论。用相同的 Idempotency-Key 重发同一请求时，返回 200 和最初那场辩论。
Stop a debate. Its finished turns are kept.: 停止辩论，已完成的发言会保留。
Such as ["O2"].: 例如 ["O2"]。
Such as en or zh. Without it, that of the question.: 例如 en 或 zh。不填则与议题的语言一致。
"Such as {\"O2\": \"dismissed\", \"decision\": \"revise\"}.":
  "例如 {\"O2\": \"dismissed\", \"decision\": \"revise\"}。"
The YAML of each built-in format.: 各内置模式的 YAML。
The YAML of each saved panel. Send one as a debate's `scenario`.:
  各个已保存评审团的 YAML，可用作辩论的 `scenario`。
The commits under review.: 被评审的提交。
The debate that this one carries on from.: 本场辩论所承接的上一场辩论。
"The debate waits for a person: to steer it, or to take the turn of `seat`.":
  辩论正在等待人工处理：给出指示，或以 `seat` 的身份发言。
The key of the gate. If another is open, nothing is done.:
  人工确认点的 key。与当前等待的不一致时，不执行任何操作。
The models that a request may choose. The first is the default.: 请求可选用的模型，第一个为默认值。
The objection that foresaw it, if one did.: 预见到该问题的异议（如有）。
The proposal with the panel's edits, as plain text. 404 if there are none.:
  含评审团修改的方案，纯文本。没有修改时返回 404。
The report as Markdown.: Markdown 格式的报告。
The report as one self-contained file.: 可独立打开的单文件报告。
The report so far. Ask until its status is no longer `running`.:
  截至目前的报告。请轮询，直到状态不再是 `running`。
The same, by role or group.: 同上，按角色或分组指定。
The stored debates, the latest first; with q, those that hold all its words.:
  已保存的辩论，最新的在前。提供 q 时，只返回包含其全部关键词的辩论。
The text under review, or an upload.: 待评审的文字，或上传的文件。
The turn of a seat that a person holds.: 由真人担任的席位的发言。
The whole of the new text, or an upload.: 新版全文，或上传的文件。
Two debates side by side.: 两场辩论的对比。
What `debate run --json` prints.: 即 `debate run --json` 的输出。
What a judge of named options finds, beside its choice. Options go by their ids.:
  方案比选中，裁判在所选结果之外给出的评判。候选项以 id 表示。
What a new version does about an earlier objection.: 新版本对此前某条异议的处理情况。
What a person confirms at sign-off.: 签核时须逐项确认的内容。
What really went wrong.: 实际发生的问题。
Where a carried objection was first raised, and how the last review left it.:
  沿用的异议最初在哪里提出，以及上次评审后的状态。
"Where to wait: sign_off, no_consensus, refused_high, budget, drift or after:PHASE.":
  何时暂停等待人工确认：sign_off、no_consensus、refused_high、budget、drift 或 after:阶段名。
Who accepts it.: 接受风险的人。
Why the risk is accepted.: 接受风险的理由。
YAML that changes or replaces it.: 用于修改或替换该模式的 YAML。
