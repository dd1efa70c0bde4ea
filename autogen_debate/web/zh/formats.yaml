# The built-in formats, as the panel editor shows them. Models are still sent the English, until a person edits it.
review: 方案评审
choice: 方案比选
code-review: 代码评审
council: 集体表决
diagnosis: 故障诊断
formal: 正式辩论
pipeline: 研发流水线
roundtable: 圆桌会议
triad: 三方辩论
custom: 自定义
Three challengers attack a proposal, its proposer answers and revises, and a judge rules.:
  三位质疑方给方案挑毛病，提案方答复并修改，最后由裁判裁决。
Each named option has an advocate who attacks the others, and a judge weighs them in both orders.:
  每个候选项各有一位倡导方，相互质疑；裁判按正反两种顺序各权衡一次。
Three reviewers challenge a diff, the author's advocate answers, and a lead rules.:
  三位评审质疑代码改动，作者代言人答复，最后由技术负责人裁决。
Members answer blind, read each other without names, revise and vote. With no rounds it is best-of-N.:
  成员先各自作答，再匿名互阅、修改并投票。轮数为 0 时，直接从各答案中选出最佳。
Rival hypotheses about an incident are tested against each other and ranked.:
  针对一次故障提出多种假设，相互检验后按可能性排序。
Two sides debate a motion under a moderator, and a judge scores them in both orders.:
  正反双方在主持人引导下辩论，裁判按两种顺序各评分一次。
From an idea to requirements, a reviewed design, Python code and tests.:
  从一个想法出发，依次产出需求、经过评审的设计、Python 代码和测试。
A chaired meeting. An expert proposes, two colleagues object, and the conclusion is attacked once more.:
  由主持人召开会议：专家提出方案，两位同事提出异议，得出的结论还要再经一次质疑。
A proposer, an opponent and a judge. With more rounds, the proposer revises from the ruling.:
  提案方、反对方和裁判三方参与。多轮辩论时，提案方根据裁决修改方案。

# Phases
phase answer: 作答
phase attack: 再质疑
phase case: 陈述
phase challenge: 质疑
phase closing: 总结陈词
phase code: 编码
phase conclude: 下结论
phase criteria: 制定标准
phase design: 设计
phase frame: 明确议题
phase free_debate: 自由辩论
phase hypothesise: 提出假设
phase judgement: 评判
phase object: 提出异议
phase opening: 开篇立论
phase opening_vote: 初次投票
phase oppose: 反驳
phase plan: 规划
phase propose: 提案
phase rank: 排序
phase record: 会议纪要
phase requirements: 需求
phase review: 评审
phase revise: 修改
phase rule: 本轮裁决
phase summary: 总结
phase test: 检验
phase verdict: 裁决
phase vote: 投票
phase welcome: 开场白

# What seats look for
Where does it give a wrong result, rest on a false assumption or miss a case?:
  哪里会得出错误结果、依赖错误的假设，或遗漏了某种情况？
How could it be abused, expose data or harm people?: 它可能怎样被滥用、泄露数据或伤害到人？
What fails in practice, what does it cost, and can it be undone?: 落地时哪里会出问题？代价多大？能否回退？
Which line lets an attacker inject, read or break something?: 哪一行会让攻击者得以注入、窃取或破坏？
Which line is slow, unbounded or wasteful under load?: 高负载下，哪一行会变慢、没有上限或浪费资源？
Which line is wrong, hides an error or will be hard to change?: 哪一行有错、掩盖了错误，或日后难以修改？
Which release, setting or data change could cause it?: 哪次发布、配置或数据变更可能是起因？
Which resource could have run out?: 哪种资源可能耗尽了？
Which other service, network or supplier could have failed?: 哪个外部服务、网络或供应商可能出了故障？
Which requirement or edge case does it miss?: 遗漏了哪项需求或哪种边界情况？
Are the premises true, is the goal the right one, and are the resources there?:
  前提是否成立？目标是否正确？资源是否到位？
What does it take in cost, people and time?: 需要多少成本、人力和时间？
Why would it fail, and what would work better?: 它为什么会失败？有什么更好的做法？

# Who seats are
You set the terms of a decision before anyone argues it.: 你在辩论开始前定下评判标准。
You speak for one option, as an expert who has used them all.: 你是用过所有候选项的专家，为其中一个代言。
You are impartial.: 你保持公正，不偏不倚。
You review code for security.: 你从安全角度评审代码。
You review code for speed and use of resources.: 你从速度和资源占用的角度评审代码。
You review code for correctness and upkeep.: 你从正确性和可维护性的角度评审代码。
You speak for the author, and cannot change the code.: 你代表作者发言，但不能修改代码。
You reason step by step from the facts given.: 你从已知事实出发，一步步推理。
You ask what works in practice, and at what cost.: 你关心什么做法切实可行，代价是多少。
You look for the reason why the obvious answer is wrong.: 你专找那个显而易见的答案错在哪里。
You suspect whatever changed recently.: 你怀疑一切近期的变更。
You suspect load and limits.: 你怀疑问题出在负载和容量上限。
You suspect whatever lies outside the system.: 你怀疑问题出在系统之外。
You weigh each cause by the evidence alone.: 你只凭证据权衡每种原因。
You are neutral.: 你保持中立。
You argue for the motion.: 你支持辩题。
You argue against the motion.: 你反对辩题。
You weigh logic, evidence and rebuttal.: 你根据逻辑、证据和反驳来评判。
You say what the product must do.: 你负责说明产品必须做到什么。
You design the simplest Python program that meets the requirements.:
  你负责设计满足需求的最简单的 Python 程序。
You check the design against the requirements.: 你对照需求检查设计。
You write complete, working code.: 你编写完整、可运行的代码。
You test the code against the requirements.: 你对照需求测试代码。
You own the proposal.: 你对方案负责。
You look for flaws in logic.: 你专找逻辑上的漏洞。
You look for flaws in security and safety.: 你专找安全方面的隐患。
You look for flaws in the case for it, and in its delivery.: 你专找立项理由和落地执行上的问题。
You lead the meeting to a conclusion.: 你引导会议得出结论。
You know the field and own the proposal.: 你熟悉这个领域，并对方案负责。
You doubt what the others take for granted.: 你质疑别人认为理所当然的事。
You would have to do the work.: 这件事最终要由你来做。
You record what was said.: 你如实记录大家的发言。
You make the strongest case against the proposal.: 你尽全力反驳这个方案。
You are impartial, and you choose.: 你保持公正，并且必须作出选择。
