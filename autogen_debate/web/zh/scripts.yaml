# What the scripts say. Each page carries these.
", ": 、
"The server cannot be reached. What you typed is still here: try again.": 无法连接服务器。已填写的内容还在，请重试。
The server failed with status {status}.: 服务器出错（状态码 {status}）。
Waiting for the server…: 正在等待服务器…
The new seat is not added yet. Press Add, or empty its fields.: 新席位还没有添加。请点击“添加”，或清空已填的内容。
proposal: 方案
user: 未署名用户
Confirm this first.: 请先确认此项。
Fill this in first.: 请先填写此项。
Remove: 删除
Remove {name}: 删除“{name}”
"{name} cannot be read. Choose it again.": 无法读取 {name}，请重新选择。
There are two proposals. Remove the text or the file.: 方案只能有一份，请删除文字或文件中的一个。
The files are larger than the limit. Give the part that matters.: 文件总大小超出上限，请只保留关键部分。
"The browser did not keep these files. Choose them again: {names}":
  浏览器没有保留以下文件，请重新选择：{names}
Tick the objections to waive.: 请勾选要豁免的异议。
Give the new text, or its file.: 请填写新版全文，或上传文件。
"{name} has a seat now.": 已添加“{name}”。
"{name} is removed.": 已移除“{name}”。
"{name} is now phase {place}.": “{name}”现在是第 {place} 个阶段。
"{name} is saved. It is in the list of formats from now on.": 已保存“{name}”，以后可在“辩论模式”中选用。
Replace the saved panel {name}?: 已有名为“{name}”的评审团，要覆盖吗？
Delete the saved panel {name}? Its debates stay.: 确定删除评审团“{name}”吗？它的辩论记录会保留。
"Run it with: debate run QUESTION --scenario FILE": 已下载。命令行用法：debate run 议题 --scenario 文件名
