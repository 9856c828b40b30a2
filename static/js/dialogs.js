// <button data-opens="id"> opens a dialog, and <button data-closes> closes the one that it is in.
addEventListener("click", ({ target }) => {
  document.getElementById(target.closest("[data-opens]")?.dataset.opens)?.showModal();
  target.closest("[data-closes]")?.closest("dialog").close();
});
