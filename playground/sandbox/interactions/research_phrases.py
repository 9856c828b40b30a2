"""The stock text of Deep Research."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ResearchPhrases:
    planning: str
    plan: str
    requests: str
    # One of each for every round of searching.
    thoughts: tuple[str, ...]
    angles: tuple[str, ...]
    opening: str
    findings: tuple[str, ...]
    sources: tuple[str, ...]
    closing: str


ENGLISH = ResearchPhrases(
    planning="**Drafting a plan**\n\nThis thinking is simulated. I split the topic into steps that can be checked.",
    plan="{label}\n\n## Research plan: {topic}\n\n1. Collect the background and the main terms.\n"
    "2. Compare what recent sources report.\n3. Write a report with citations.\n\n"
    "{requests}Ask for changes, or approve the plan to start the research.",
    requests="This takes in what you added:",
    thoughts=(
        "**Mapping the topic**\n\nThis thinking is simulated. I start with the background.",
        "**Comparing sources**\n\nThe first results disagree on scale, so I look for recent figures.",
        "**Checking the gaps**\n\nOne more search for objections, and then I can write.",
    ),
    angles=("background", "recent figures", "criticism"),
    opening="{label}\n\n# Research report: {topic}\n\n{requests}## Findings\n\n",
    findings=(
        "Early work on the topic was scattered, and shared terms came only later.",
        "Recent surveys report steady growth, although they measure it in different ways.",
        "Critics point out that few of the results have been repeated independently.",
    ),
    sources=("A short history (simulated)", "Annual survey (simulated)", "A critical review (simulated)"),
    closing="## Figures\n\n| Period | Adoption |\n|---|---|\n| Early | {}% |\n| Middle | {}% |\n| Recent | {}% |\n\n"
    "## Conclusion\n\nNothing was searched: the findings, figures and sources of this report are made up.",
)

CHINESE = ResearchPhrases(
    planning="**起草计划**\n\n这段思考是模拟的。我把主题拆成可以核查的几步。",
    plan="{label}\n\n## 研究计划：{topic}\n\n1. 收集背景和主要术语。\n2. 比较近期资料的说法。\n"
    "3. 撰写带引用的报告。\n\n{requests}你可以提出修改，或批准计划以开始研究。",
    requests="已纳入你补充的内容：",
    thoughts=(
        "**梳理主题**\n\n这段思考是模拟的。我先从背景入手。",
        "**比较资料**\n\n最初的结果对规模说法不一，所以我再找近期数据。",
        "**查漏补缺**\n\n再搜索一次反对意见，然后就可以动笔。",
    ),
    angles=("背景", "近期数据", "批评"),
    opening="{label}\n\n# 研究报告：{topic}\n\n{requests}## 发现\n\n",
    findings=(
        "这一主题的早期工作较为分散，共同的术语后来才形成。",
        "近期调查显示增长稳定，但衡量方法各不相同。",
        "批评者指出，很少有结果得到过独立验证。",
    ),
    sources=("简史（模拟）", "年度调查（模拟）", "批评综述（模拟）"),
    closing="## 数据\n\n| 时期 | 采用率 |\n|---|---|\n| 早期 | {}% |\n| 中期 | {}% |\n| 近期 | {}% |\n\n"
    "## 结论\n\n没有进行任何搜索：本报告的发现、数据和来源都是虚构的。",
)
