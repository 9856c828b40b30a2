from playground.conversations.models import Conversation
from playground.conversations.titles import title_for
from playground.gemini.prompts import prompt_text
from playground.runs.branches import Tree, files_of
from playground.runs.jobs import Prompt
from playground.runs.models import Turn


def title_of_branch(conversation: Conversation, tip_id: int) -> str:
    """The conversation's title, unless that was taken from a first prompt which this branch does not have."""
    tree = Tree(conversation.thread_id)
    start = tree.branch(tip_id)[0]
    original = tree.siblings(start)[0]
    if start != original and conversation.title == _automatic_title(original):
        return _automatic_title(start)
    return conversation.title


def _automatic_title(turn_id: int) -> str:
    text = prompt_text(Turn.objects.get(pk=turn_id).content)
    return title_for(Prompt(text, list(files_of([turn_id])[turn_id].values())))
