# Errors as they are raised, with {} for each value. In the Chinese, {0} is the first; {0!t} is translated in its turn.

# Requests
Not Found: 页面不存在。
Method Not Allowed: 不支持这种请求方式。
Field required: 缺少此项。
Input should be {}: 应为{0!t}。
String should have at most {} characters: 不能超过 {0} 个字符。
List should have at most {} items after validation, not {}: 最多 {0} 项，现有 {1} 项。
Tick exactly two debates to compare.: 请勾选两场辩论进行对比，不能多也不能少。
The request is larger than the limit of {} MB. Send the part that matters.:
  提交的内容超过 {0} MB 的上限，请只保留关键部分。
Requests from other sites are refused.: 不接受来自其他网站的请求。
This host name is not the server's. Start it with --allow-host NAME to accept it.:
  服务器不接受这个域名。请管理员在启动时用 --allow-host 添加。
"This server needs its token. Send it as 'Authorization: Bearer TOKEN'.":
  登录已失效。请在新标签页中重新登录，然后重试。
"This server does not offer the model {}. Use: {}.": 本服务器未提供模型 {0}。可选：{1}。
This Idempotency-Key came with another request before. Use a new key.:
  这个 Idempotency-Key 已用于另一个请求，请换一个。
"{} is not in standard base64 ({}). Encode the whole file.":
  "{0} 不是标准的 base64 编码（{1}）。请对整个文件编码。"
"{} needs either text or base64. Give one of them.": "{0} 需要 text 或 base64，请提供其中一项。"

# A model that the server cannot use
The embedded model is not installed. Install autogen-debate with its extra, {}.:
  服务器没有安装内置模型。请换一个模型，或请管理员安装。
The embedded model cannot call tools. Give this seat another model.: 内置模型不能调用工具，请为这个席位换一个模型。
mistralrs cannot load {} ({}). Name another model.: 无法加载模型 {0}（{1}），请换一个模型。
"{} is not a model folder: it needs config.json, tokenizer.json and safetensors.": "{0} 的模型文件不完整。请换一个模型，或请管理员检查。"
"{} lacks safetensors weights or tokenizer.json. Name a model that has both.": "{0} 的模型文件不完整。请换一个模型，或请管理员检查。"
"{} is no folder, and could not be downloaded ({}). Check the name and the network, {}.":
  无法下载模型 {0}（{1}）。请换一个模型，或请管理员检查名称和网络。
"{} needs a key. Set {}.": "{0} 需要 API 密钥。请换一个模型，或请管理员设置 {1}。"
"{} holds characters that no key has. Copy the key again.": 服务器的 {0} 含有密钥中不该有的字符，请管理员重新复制密钥。
"{} needs the address of your resource. Set {}, or pass --base-url.": "{0} 缺少服务地址。请换一个模型，或请管理员设置 {1}。"
"The address of {} in the environment is wrong: {}.": 服务器为 {0} 配置的地址有误（{1}），请管理员检查。

# Starting a debate
There is nothing to debate. Give a question{}.: 没有可辩论的内容，请填写议题{0!t}。
", a proposal or both": 或方案
" that the options answer": ，说明要从候选项中决定什么
The format {} drafts nothing itself. Give the text to review as --proposal.:
  这种辩论模式不会自行起草方案，请填写或上传要评审的内容。
"{} is empty. Give some text, or leave it out to have one drafted.":
  "{0} 是空的。请填写内容，或不提供方案，由评审团起草。"
The format {} takes no options. Use the format choice, or leave them out.:
  这种辩论模式不使用候选项。请改用“方案比选”，或去掉候选项。
A choice takes 2 to {} options, not {}. To judge one, use a review.:
  方案比选需要 2 到 {0} 个候选项，现有 {1} 个。只评一个方案，请用“方案评审”。
The format {} chooses among options. Give two or more with --option (elsewhere, options).: 请至少填写两个候选项。
"The option {} would be judged on a part of its text. Not read: {} Give that part as text, or remove it.":
  候选项 {0} 有一部分无法读取：{1} 请将这部分转为文字，或将其删除。
"roles: {} plead for {} options. Keep one such role, or one for each.":
  "{0} 个席位无法对应 {1} 个候选项。请只保留一个倡导方，或每个候选项各设一个。"
one is empty. Name it or remove it: 有候选项是空的，请填写或删除。
a name has more than {} characters. Put the long text in a file: 候选项的名称不能超过 {0} 个字符，请缩短。
"{} is given twice. Remove or rename one": "{0} 重复了，请删除或重命名其中一个。"
"{} has both text and file. Remove one": "{0} 同时有文字和文件，请只保留一项。"
"budget_usd: the price of {} is unknown. Add it to the scenario, in dollars per million tokens, as prices: {}; or limit tokens instead.":
  服务器设置了费用上限，但不知道 {0} 的价格。请换一个模型，或请管理员改为限制 token 用量。
"{} is no role or group. Use: {}.": 没有名为 {0} 的角色或分组。可用：{1}。

# Files
"{} is empty. Give a file with some text in it.": "{0} 是空文件，请选择有文字内容的文件。"
"{} has more than {} characters. Give the part that matters.": "{0} 超过 {1} 个字符，请只保留关键部分。"
"{} is larger than the limit of {} MB. Give the part that matters.":
  "{0} 超过 {1} MB 的上限，请只保留关键部分。"
"{} is encrypted, or an old Office file. Save it as DOCX, XLSX or PPTX without a password.":
  "{0} 已加密，或是旧版 Office 文件。请另存为不带密码的 DOCX、XLSX 或 PPTX。"
"{} changes no text that can be read. {} Try `--text`.": "{0} 中没有可读取的文本改动。{1}"
"{} is cut short, or only colour tells its old words from the new. Use plain `git diff`.":
  "{0} 不完整，或仅靠颜色区分新旧内容。请使用普通的 git diff 输出。"
"{} holds UTF-16.": "{0} 含有 UTF-16 编码的内容。"
"{} is binary or damaged: line {} holds a NUL byte. If it is text, remove the byte.":
  "{0} 是二进制文件或已损坏：第 {1} 行含有空字节。如果它是文本，请删除该字节。"
"{} is binary, or text in an encoding that cannot be told. Give text, PDF, DOCX, XLSX or PPTX; if it is text, save it as UTF-8.":
  "{0} 是二进制文件，或无法识别其编码。请上传文本、PDF、DOCX、XLSX 或 PPTX；文本请另存为 UTF-8。"
"{} has no text outside its scripts and pictures. Print it to PDF from a browser.":
  "{0} 除脚本和图片外没有文字。请在浏览器中将它打印为 PDF。"
"{} is too deeply nested. Save it as PDF or text.": "{0} 嵌套过深，请另存为 PDF 或文本。"
"{} is in the notebook format of 2014 or before. Open it in Jupyter, and save it.":
  "{0} 的笔记本格式过旧，请在 Jupyter 中打开并重新保存。"
"{} is a damaged notebook ({}). Open it in Jupyter, and save it again.":
  笔记本 {0} 已损坏（{1}）。请在 Jupyter 中打开并重新保存。
"{} has only pictures: it looks scanned. Run OCR on it, or give the original document.":
  "{0} 只有图片，可能是扫描件。请先做文字识别（OCR），或上传原始文档。"
"{} Nothing else is in it. Save it as PDF.": 文件中没有可读取的文字（{0}）。请另存为 PDF。
"{} unzips to more than {} MB. Save it as text.": "{0} 解压后超过 {1} MB，请另存为文本。"
"{} is a zip archive or an OpenDocument file. Give text, PDF, DOCX, XLSX or PPTX.":
  "{0} 是压缩包或 OpenDocument 文件。请上传文本、PDF、DOCX、XLSX 或 PPTX。"
"{} is damaged or too deeply nested ({}). Save it again.": "{0} 已损坏或嵌套过深（{1}）。请重新保存。"
"{} is encrypted. Save a copy without the password.": "{0} 已加密，请另存一份不带密码的副本。"
"{} has more than {} pages. Split it.": "{0} 超过 {1} 页，请拆分后再上传。"
"{} is an XFA form, whose pages only Acrobat can show. Print it to a new PDF.":
  "{0} 是只有 Acrobat 才能显示的 XFA 表单，请将它打印为新的 PDF。"
"{} has no text: it looks scanned. Run OCR on it, or give the original document.":
  "{0} 没有文字，可能是扫描件。请先做文字识别（OCR），或上传原始文档。"
"{} is a damaged PDF ({}). Export it again, or save it as text.":
  "{0} 已损坏（{1}）。请重新导出，或另存为文本。"
"{} has a sheet of more than {} cells. Give the part that matters.":
  "{0} 中有工作表超过 {1} 个单元格，请只保留关键部分。"

# Gates, waivers, versions and outcomes
Debate {} is not waiting at that gate. Look at it again.: 辩论 {0} 已不在这一步等待，请刷新后再看。
Debate {} is not waiting for an answer. Carry on without one.: 辩论 {0} 没有在等待人工处理，直接继续即可。
Debate {} is running in another program. Stop it there.: 辩论 {0} 正由另一个程序运行，请到那里停止。
Debate {} is running. Stop it first, or wait.: 辩论 {0} 正在进行。请先停止，或等它结束。
Debate {} is already running. Wait for it, or stop it first.: 辩论 {0} 正在进行。请先停止，或等它结束。
This format has no rounds, so none can be granted. Approve or reject.: 这种辩论模式不分轮次，无法追加。请批准或否决。
A rejection ends the debate. Leave out the approval, the round and the turn.:
  否决会结束辩论，不能同时批准、追加轮次或发言。
No seat is waiting for a turn. To tell the panel something, give guidance.:
  没有席位在等待发言。有话要对评审团说，请填写指示。
The answer is empty. Approve, reject, give guidance, grant a round or overrule.:
  没有可提交的内容。请批准、否决、填写指示、追加一轮或改判。
No judge has decided, so there is no decision to overrule. Reject, or approve and wait.:
  裁判尚未给出结论，无法改判。可以否决，或先批准并等待结论。
"{} is no decision. Use one of: {}.": "{0} 不是有效的结论。可用：{1}。"
It is {}'s turn. Give its words alone, with --say (in Python, say=).: 现在轮到{0}发言，请填写发言内容。
"That is no whole turn: {}. {}": 发言不完整：{0!t}。{1}
"There is no objection {}. Use one of: {}.": 没有异议 {0}。可用：{1}。
"{} is no ruling. Write {}=upheld or {}=dismissed.": "{0} 不是有效的裁决，请选择“成立”或“驳回”。"
A program ran this debate with its own client or agent for {}. Name a model with --model, or resume it from that program.:
  这场辩论中的 {0} 使用了其他程序自带的模型或智能体。请选择一个模型，或回到那个程序中继续。
A waiver says who accepts the risk, and why. Give a name and a reason.:
  豁免需要说明由谁承担风险以及原因，请填写姓名和理由。
"Debate {} has no objection {}. Those that stand: {}.": 辩论 {0} 没有异议 {1}。仍然成立的有：{2!t}。
Debate {} has no verdict, so there is nothing to waive. Resume it first.:
  辩论 {0} 还没有结论，无法豁免。请先继续辩论。
"{} is already {}. Those that stand: {}.": "{0} 已处理过（{1!t}）。仍然成立的有：{2!t}。"
waived by {}: 已由{0}豁免
Debate {} has no revised text.: 辩论 {0} 没有修订稿。
Debate {} reviewed a branch. Review the branch again, where its repository is.:
  辩论 {0} 评审的是代码分支，请到仓库所在的机器上重新评审。
A choice among options is no version of a proposal. Use --follow-up in place of --revise.:
  方案比选没有“新版本”，请发起新的辩论。
Debate {} has no verdict to carry on from. Resume it first.: 辩论 {0} 还没有结论，请先继续辩论。
Debate {} ended with no proposal to revise. Ask a follow-up question instead.:
  辩论 {0} 没有可修订的方案，请另提一个议题。
"Debate {} has no outcome {}. It may have been removed: look at the debate again.":
  辩论 {0} 中找不到这条记录，可能已被删除。请刷新后再看。
The outcome is empty. Say what went wrong.: 请填写实际出了什么问题。
"Debate {} has no objection {}. Use: {}.": 辩论 {0} 没有异议 {1}。可用：{2!t}。

# The store and the models
The store {} was written by a newer autogen-debate. Upgrade to open it.:
  数据库 {0} 由更新版本的 autogen-debate 写入，请升级后再打开。
"The store {} cannot be used: {}. {}, then try again.":
  数据库 {0} 无法使用：{1}。请管理员{2!t}，然后重试。
Move it away, or set DEBATE_HOME: 移走该文件，或设置 DEBATE_HOME
Close the program that holds it: 关闭占用它的程序
Check that the disk has room and is writable: 确认磁盘有空间且可写
"Debate {} in {} is damaged: {}. Restore the file, or run `debate delete {}`.":
  "{1} 中的辩论 {0} 已损坏：{2!t}。请管理员恢复该文件，或运行 debate delete {3}。"
a part of it is missing: 部分内容缺失
Debate {} has moved on in the store since it was loaded. Resume it from there.:
  辩论 {0} 在此期间已有新进展，请刷新后继续。
This debate was saved in {}. Upgrade autogen-debate to open it.:
  这场辩论以更新的格式保存（{0}），请升级 autogen-debate 后再打开。
This is not a whole saved debate ({}). Load it as it was saved.: 这场辩论的记录不完整（{0}），请恢复原始记录。
"{} needs a key. Set {}.": "{0} 需要 API 密钥，请管理员设置 {1}。"
"timed out: no whole reply within {} seconds": 超时：{0} 秒内未收到完整回复。
the connection failed ({}). Check that the server is running, and any proxy:
  连接失败（{0}）。请检查模型服务和代理是否正常。
the reply is empty: 回复为空。
the reply was cut off at its length limit: 回复达到长度上限，被截断。

# The panel editor
A seat needs a name. Give one.: 请填写席位名称。
Another seat is called {}. Give this one a different name.: 已有名为“{0}”的席位，请换一个名称。
Say what the new seat looks for.: 请填写新席位关注什么。
No further seat can take that part. Choose another.: 这些阶段不能再添加席位，请另选。
The debate cannot do without this seat. Add another with the same part first.:
  此席位必不可少。请先添加一个承担同样职责的席位。
There is no seat {}. Look at the panel again.: 找不到席位 {0}，评审团可能已有变动。
There is no phase {}. Look at the panel again.: 找不到阶段 {0}，流程可能已有变动。
A proposal must be made before it is challenged. Keep that order.: 必须先有提案，才能质疑，这个顺序不能调换。
The judge must rule after the objections are raised and answered. Keep that order.:
  必须先质疑、作答，再由裁判裁决，这个顺序不能调换。
A panel needs a name of 1 to {} characters. Give one.: 请填写评审团名称，最多 {0} 个字符。
"{} is a built-in format. Give the panel another name.": "{0} 是内置模式的名称，请换一个。"
A panel called {} is saved already. Replace it, or give this one another name.:
  已有名为“{0}”的评审团。请覆盖它，或换一个名称。

# A scenario's YAML
"{}. Indent with spaces, and put quotes around text that holds ': ' or '#', or starts with one of { [ * & !":
  "YAML 语法有误（{0}）。请用空格缩进，冒号用半角并在其后加空格；文字中含有“: ”或“#”，或以 {{ [ * & ! 开头时，请加引号。"
"{}. Put text that holds a backslash in single quotes.": YAML 语法有误（{0}）。含反斜杠的文字请放在单引号里。
"{}. Remove the ``` lines around the YAML, and put quotes around text that starts with `.":
  YAML 语法有误（{0}）。请删掉首尾的 ``` 行；以 ` 开头的文字请加引号。
"{}. A file holds one scenario: remove this '---' line.": 只能写一个场景，请删掉这一行“---”。
scenario is empty. {}: "场景配置是空的。可以从“extends: review”这一行写起。"
scenario is not a mapping of keys. {}:
  "场景配置应由“键: 值”组成，冒号用半角并在其后加空格，如“extends: review”。"
it expands to more than {} values. Use fewer aliases.: 展开后超过 {0} 个值，请少用别名。
it is nested more than {} levels deep. Flatten it.: 嵌套超过 {0} 层，请简化。
a value cannot be read ({}). Put it in single quotes.: 有一个值无法读取（{0}）。请把它放在单引号里。
appears again on line {}. Keep one.: 在第 {0} 行重复出现，请只保留一处。
the server sets models and limits, and reads no file. Remove it, and use the request's own fields for models and documents.:
  模型和各项上限由服务器设定，也不能在这里引用文件。请删除此项，改在表单中选择模型、上传文件。
"There is no format {}. Use one of: {}.": 没有名为 {0} 的辩论模式。可用：{1}。
a scenario holds no key. Set the provider's variable in the environment.:
  场景配置中不能写密钥，请在服务器的环境变量中设置。
unknown key. Did you mean {}?: 无法识别这个键，是否想写 {0}？
"unknown key. Use one of: {}.": 无法识别这个键。可用：{0}。
missing. Add it.: 缺少此项，请补上。
"{} will not do. {}.": 不能是 {0}，{1!t}。
It must be {}: 应为{0!t}
a valid integer{}: 整数
a valid number{}: 数字
a valid boolean{}: " true 或 false"
a valid string: 文字
a valid list: 列表
greater than or equal to {}: 不小于 {0} 的数
greater than {}: 大于 {0} 的数
less than or equal to {}: 不大于 {0} 的数
"'{}' or '{}'": " '{0}' 或 '{1}'"
"{} should have at least 1 item after validation, not 0": 至少要有一项
Use a language code such as en or zh: 请填写语言代码，如 en 或 zh
"It must be text: put quotes around text that holds ': ' or starts with {":
  "应为文字；含有“: ”或以 {{ 开头的文字请加引号"
"It must be a mapping, with one 'key: value' on each indented line": "应为映射，每行缩进后写一个“键: 值”"
"{} cannot be an id: use ASCII letters, digits and _, and none of {}. Put the name that people see in display_name":
  "{0} 不能用作 id：只能用英文字母、数字和下划线，且不能是 {1}。显示的名称请写在 display_name 中。"
"{} is taken or is no ASCII word. Rename it, and put the heading in title":
  "{0} 已被占用，或不是英文单词。请改名，并把标题写在 title 中。"
"{} is only for a phase of kind {}. Remove it": "{0} 只适用于 {1} 类型的阶段，请删除。"
an open floor needs a limit. Add turns: 自由发言需要次数上限，请添加 turns。
the judge has nothing to choose from. Add each decision and its meaning: 裁判没有可选的结论，请写明每种结论及其含义。
"{} is no gate. Use: {}": "{0} 不是有效的人工确认点。可用：{1}。"
"{} is no decision. Use: {}": "{0} 不是有效的结论。可用：{1}。"
"phases: a choice has one each of {}, in that order, the last in the closing stage. Add only phases of kind speak":
  方案比选必须依次经过制定标准、陈述、作答和裁决（{0}），且裁决在收尾阶段；此外只能添加普通发言（speak）阶段。
nobody decides. Add a phase of kind rule or vote: 没有人作决定，请添加 rule 或 vote 类型的阶段。
nobody rules on the objections. Add a phase of kind rule: 没有人裁决异议，请添加 rule 类型的阶段。
those who plead must also defend. Give both phases the same speakers:
  陈述和答辩必须由同一批席位进行，请让两个阶段的 speakers 一致。
"unknown prompt. Use one of: {}": 没有这个提示词。可用：{0}。
this role becomes a group, with a seat for each option. Remove it: 这个角色会按候选项展开成一组席位，请删除此项。
"{} is a role's id too. Rename one of them": "{0} 同时也是角色的 id，请给其中一个改名。"
"{} is no phase or kind. Use: {}": 没有名为 {0} 的阶段或类型。可用：{1}。
"it never speaks. Add it to a phase's speakers, or give it the group of one, from: {}":
  这个席位从不发言。请把它加入某个阶段的 speakers，或加入会发言的分组。现有：{0}。
"roles: at most {} can take a position. Remove some": 最多只能有 {0} 个席位作答，请移除一些。
"rounds: with 0, no challenger would be heard. Use 1 or more": 轮数为 0 时质疑方无法发言，请至少设为 1。
a choice needs two sides. Name another role: 至少要有两方才能评判，请再指定一个角色。
a proposal is one file. Remove the others: 方案只能是一个文件，请删除其余的。
nothing says what to write. List the files, or put a plan phase before it:
  不知道要写哪些文件。请列出文件，或把“规划”（plan）阶段放在它前面。
"{}. Rename it": "{0!t}，请改名。"
"{} is no plain relative path, such as src/main.py": "{0} 不是 src/main.py 这样的普通相对路径"
"{} clashes with {}": "{0} 与 {1} 冲突"
it is more than the number of voters. Lower it: 法定人数超过了投票人数，请调低。
a phase of kind {} has one speaker. Name a single role: "{0} 类型的阶段只能有一位发言者，请只指定一个角色。"
"{} cannot follow {}. Reorder the phases": "{0} 不能排在 {1} 之后，请调整阶段顺序。"
"{} must see these turns to do its job. Add or subscribe it":
  "{0} 必须能看到这些发言，请把它加入 visible_to 或设置 subscribes。"
"{}: there is nothing to weigh. Put a phase of kind position before it":
  这时还没有可评判的答案，请把作答（position）阶段放在前面（{0}）。
two phases have this name. Rename one: 有两个阶段同名，请给其中一个改名。
"% takes only %s and %d": "% 只支持 %s 和 %d。"
"a template cannot call that. Use one of these methods: {}": 模板中不能这样调用。可用的方法：{0}。
"a template cannot use the filter {}. Use one of: {}": 模板中不能使用过滤器 {0}。可用：{1}。
a template cannot use {}. Write the text out: 模板中不能使用 {0}，请直接写出文字。
a template cannot loop like that. Use one loop at a time, over {}:
  模板中不能这样循环。循环不能嵌套，且只能遍历：{0}。
"bad template: {}. Put literal braces in {% raw %}...{% endraw %}":
  模板有误：{0}。要原样输出花括号，请放在 {{% raw %}}...{{% endraw %}} 中。
it grows past {} characters: 展开后超过 {0} 个字符
the template fails ({}). Correct or remove it: 模板无法执行（{0!t}），请改正或删除。
the template is nested too deeply. Simplify it: 模板嵌套过深，请简化。
"unknown variable {}. Use one of: {}": 没有变量 {0}。可用：{1}。
none: 无
resolved: 已解决
dismissed: 已驳回
