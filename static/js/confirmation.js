// <form data-confirm="Question?" data-confirm-label="Delete"> asks before it submits.
const dialog = document.getElementById("confirmation");
let confirmed = null;

addEventListener("submit", (event) => {
  const form = event.target;
  if (!form.dataset.confirm || form === confirmed) return;
  event.preventDefault();
  event.stopPropagation();
  dialog.querySelector("p").textContent = form.dataset.confirm;
  dialog.querySelector("[value=confirmed]").textContent = form.dataset.confirmLabel;
  dialog.returnValue = "";
  dialog.onclose = () => {
    if (!dialog.returnValue) return;
    confirmed = form;
    form.requestSubmit(event.submitter);
    confirmed = null;
  };
  dialog.showModal();
}, { capture: true });
