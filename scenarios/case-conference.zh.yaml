# debate run --scenario scenarios/case-conference.zh.yaml
# 教学用的虚构病例，不能代替医生的诊断。
extends: diagnosis
name: case-conference
question: 这位患者活动后气短，最可能的原因是什么？
background: >-
  男，68 岁，吸烟四十年，有高血压。近三个月爬楼气短，夜间需垫高枕头，双踝水肿，偶有黑便。
  尚未做血常规、心脏超声和肺功能检查。

roles:
  changes:
    display_name: 心内科医生
    profile: 你从心脏和循环的角度分析。
    focus: 哪种心脏疾病能解释这些表现？
  capacity:
    display_name: 呼吸科医生
    profile: 你从肺和气道的角度分析。
    focus: 哪种呼吸系统疾病能解释这些表现？
  dependencies:
    display_name: 全科医生
    profile: 你留意专科医生容易忽略的全身性原因。
    focus: 心肺之外还有什么原因？
  lead:
    display_name: 主任医师
    profile: 你只依据已有证据排序，并指出最能鉴别的检查。
