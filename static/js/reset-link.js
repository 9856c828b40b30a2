// A reset link's token is in the fragment, which reaches no log or referrer. This hands it to the server in a POST.
function submitToken() {
  if (!location.hash) return;
  const form = document.getElementById("open-reset-link");
  // A link copied out of a message may carry the sentence's punctuation.
  form.elements.token.value = location.hash.match(/[\w-]+/)?.[0] ?? "";
  history.replaceState(null, "", location.pathname);
  form.submit();
}

addEventListener("hashchange", submitToken);
submitToken();
