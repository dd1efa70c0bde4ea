# The pages' own texts.

# Every page
New debate: 发起辩论
History: 历史记录
Measures: 统计
", ": 、
.: 。
Error: 出错了
This page cannot be shown: 无法显示此页面
There is no one debate {id}.: 找不到辩论 {id}，或有多场辩论的编号以此开头。
"{problems} Send JSON as /docs describes it.": "{problems}请按 API 页面的说明发送 JSON。"
Sign in: 登录
The server's token: 访问令牌
That is not the token. It is the server's DEBATE_TOKEN.: 令牌不正确。请输入服务器上设置的 DEBATE_TOKEN。
Choose a file…: 选择文件…
Add files…: 添加文件…

# A new debate
Put a proposal before the panel: 把方案交给评审团
Question: 议题
Should we shard the orders table?: 例如：订单表要不要分库分表？
Proposal: 方案
Leave it empty to have one drafted.: 留空则由评审团起草。
Or a proposal file: 或上传方案文件
Background files: 背景资料
Text, code, diffs, PDF, DOCX, XLSX, PPTX, HTML or notebooks, up to {size} MB in all.:
  支持文本、代码、diff、PDF、Word、Excel、PPT、HTML 和 Jupyter 笔记本，合计不超过 {size} MB。
Background and constraints: 背景与约束条件
Background: 背景
Constraints, one a line: 约束条件（每行一条）
Format: 辩论模式
Saved panels: 已保存的评审团
Model: 模型
The server's choice: 服务器默认
To weigh named options, pick the format choice.: 要在几个选项中做取舍，请选择“方案比选”。
Options to choose among, one a line: 候选项（每行一个）
Start the debate: 开始辩论

# The panel editor
The panel: 评审团
Undo: 撤销
The YAML has a mistake. Mend it, or press Undo, to go on editing here.:
  YAML 有误。改正或点击“撤销”后，才能在这里继续编辑。
Scenario: 场景配置
The same panel as YAML. Change either, and the other follows.:
  这是评审团的 YAML 配置，与表单自动同步，可以不用管它。
"Line {line}: ": 第 {line} 行：
Seats: 席位
Name: 名称
What it looks for: 关注什么
Who it is: 身份设定
You are a lawyer who knows our contracts.: 例如：你是熟悉公司合同的律师。
Its model: 所用模型
The same as the others: 与其他席位相同
"{model} (not offered here)": "{model}（本服务器未提供）"
"It speaks in: {phases}.": 发言阶段：{phases}。
The debate cannot do without it.: 此席位必不可少，不能移除。
"Removing it also removes: {phases}.": 移除此席位会同时去掉：{phases}。
Remove {name}: 移除“{name}”
Add a seat: 添加席位
Lawyer: 例如：法务
What would break the law, or a contract?: 例如：哪些地方违法或违约？
Where it speaks: 在哪些阶段发言
Add: 添加
Flow: 流程
To reorder the phases, drag one or use its arrows.: 拖动阶段或点击箭头，即可调整顺序。
Once, at the start: 开场（只进行一次）
↻ Each round: ↻ 每轮重复
Once, at the end: 收尾（只进行一次）
Move {phase} up: 上移“{phase}”
Move {phase} down: 下移“{phase}”
Rounds and gates: 轮数与人工确认
Rounds, at most: 最多辩论几轮
Wait for me: 何时暂停，等我确认
before the verdict: 给出结论之前
if there is no consensus: 未能达成共识时
if a high objection is refused: 高严重度的异议被拒绝时
if the debate drifts: 辩论跑题或立场摇摆时
if the budget is nearly spent: 预算即将用完时
after the phase {phase}: “{phase}”阶段结束后
Keep this panel: 保存评审团
Name of the panel: 评审团名称
Save for later: 保存
Download as a file: 下载场景文件
Delete this panel: 删除此评审团

# A debate
Stop: 停止
Resume: 继续
Same models: 沿用原来的模型
Save as: 导出为
Waiting for the next turn…: 等待下一位发言…
"{name}: trying again after failure {count}.": "{name}：第 {count} 次调用失败，正在重试。"
The model's account has no credit left. Add some, or pick another model, and resume.:
  模型账户余额不足。请充值或换一个模型，然后点击“继续”。
The provider refused the server's API key. Have it checked, or pick another model, and resume.:
  模型服务商拒绝了服务器的 API 密钥。请联系管理员检查，或换一个模型后点击“继续”。
The provider does not know this model. Have its name and address checked, or pick another.:
  服务商没有这个模型。请联系管理员检查模型名称和地址，或换一个模型。
The provider's content filter refused this. Pick another model, and resume.:
  内容被服务商的审核拦截。请换一个模型，然后点击“继续”。
The provider is busy or cannot be reached. Resume in a while.: 模型服务繁忙或无法连接。请稍后点击“继续”。
The server's budget for one debate is spent. Have it raised, and resume.:
  本场辩论的预算已用完。请联系管理员提高预算，然后点击“继续”。
A model gave no usable reply. Resume to ask again, or pick another model.:
  模型没有给出可用的回复。可点击“继续”重试，或换一个模型。
"{model} is a small model, meant for trying things out: it misses flaws and makes some up. For a real decision pick a stronger one, or ask whoever runs this server to offer one.":
  "{model} 是仅供试用的小模型，会漏掉问题，也会编造问题，中文能力较弱。正式评审请选择更强的模型，或请管理员添加。"
Call {number} of {all}: 第 {number} 次调用（共 {all} 次）
"{sent} tokens in, {received} out · {seconds:.1f} s":
  输入 {sent} token，输出 {received} token · {seconds:.1f} 秒
Sent as {role}: 发送的 {role} 消息
Parameters: 调用参数
Reply: 模型回复
No model was called for this turn.: 这次发言没有调用模型。

# A gate
Your answer: 请你处理
Approve signs off the decision above, with whatever you overruled. Reject turns the proposal down, whatever the decision.:
  “批准”是签核上面的结论（连同你的改判），不等于方案通过。“否决”是不论结论如何，都否决这个方案。
Approve lets the debate go on. Reject ends it, and turns the proposal down.: “批准”是让辩论继续。“否决”是结束辩论，并否决这个方案。
"Your answer was not recorded: the debate changed after you opened it.":
  你的操作未生效：打开页面之后，这场辩论已有变动。
This is how it stands now.: 以下是最新情况。
What this seat sees: 此席位能看到的内容
Your turn: 你的发言
Guidance for the panel: 给评审团的指示
Overrule: 改判
The decision: 结论
An approval is still checked against the objections that stand.: 即使改判为通过，仍会对照成立的异议进行核查。
Leave it: 保持不变
Leave it {status}: 保持不变（{status}）
Reason: 理由
Your name: 你的姓名
Not everything was heard.: 有席位未能发言，或有内容未被读到。
Speak: 提交发言
Approve: 批准
Send guidance or rulings: 提交指示或改判
Grant a round: 追加一轮
Reject: 否决
Reject this proposal? That ends the debate, and cannot be undone.: 确定否决这个方案吗？辩论将就此结束，且无法撤销。

# After the verdict
What next: 下一步
Open: 查看
version {number}: 第 {number} 版
Download the revised text: 下载修订稿
Plain text, with the panel's edits. Read it before you use it.: 纯文本，已包含评审团的修改。使用前请先通读。
Waive objections: 豁免异议
I accept these risks, in this version and every later one: 我接受以下风险，对本版及后续各版均有效
Waive these objections? That cannot be undone.: 确定豁免这些异议吗？此操作无法撤销。
Waive: 豁免
Submit the next version: 提交新版本
The new text: 新版全文
The same panel reviews it, and says what was mended.: 由原评审团复审，并说明哪些问题已修复。
Or its file: 或上传文件
Review this version: 评审此版本
What really went wrong, later?: 后来实际出了什么问题？
What happened: 实际情况
Foreseen by: 哪条异议预见到了
No objection: 没有异议预见到
not foreseen: 未被预见
Record: 记录
Correct or remove: 更正或删除
Save: 保存
Remove: 删除
Remove this outcome?: 确定删除这条记录吗？

# History
Search: 搜索
Words in a question, proposal or turn: 搜索议题、方案或发言
Decision: 结论
Any decision: 全部结论
Any format: 全部模式
Ticked earlier: 已勾选
Compare {id}: 对比 {id}
Compare two: 对比所选两场
Nothing matches.: 没有符合条件的辩论。
No debate yet.: 还没有辩论记录。
Page {page} of {pages}, {total} debates: 第 {page}/{pages} 页，共 {total} 场
Newer: 上一页
Older: 下一页
A tick stays while you search or turn the page.: 搜索或翻页时，已勾选的辩论会保留。
Comparison: 对比
Two debates compared: 两场辩论对比
None.: 无。
"{count} characters, sha256 {digest}": "{count} 个字符，sha256 {digest}"

# Measures
Measures over all debates: 全部辩论的统计
Debates: 辩论场次
Tokens: token 用量
Objections upheld: 异议成立率
Rounds to converge: 达成一致所需轮数
Gain, model-scored: 方案提升（模型评分）
Risk coverage: 风险预见率
Alerts: 告警
none: 无
none converged: 尚未达成过一致
"{count} {what}": "{what}（{count}）"
"{share:.0%} of {all}": "{share:.0%}（共 {all} 项）"
"{rounds:g} ({count} converged)": "{rounds:g} 轮（{count} 场达成一致）"
"{gain:+g} on a scale of 1 to 10": "{gain:+g} 分（满分 10 分）"
"{share:.0%} of {all} recorded failures were foreseen; {dismissed} by an objection that was dismissed":
  已记录的 {all} 个问题中，{share:.0%} 被事先预见；其中 {dismissed} 个对应的异议当时被驳回

# The API page
"describes the same routes. An error has this form:": 描述了同样的接口。错误的格式为：
From a script: 用脚本调用
This Python program starts a debate, waits, and prints the report. If the server has a token, set DEBATE_TOKEN.:
  下面的 Python 程序会发起一场辩论，等它结束后打印报告。如果服务器启用了访问令牌，请设置 DEBATE_TOKEN。
Routes: 接口
Objects: 数据结构
Takes: 请求体：
Returns: 返回：
Required.: 必填。
By default {value}.: 默认为 {value}。
" or ": " 或 "
list of: 数组，元素为
object of: 对象，值为
