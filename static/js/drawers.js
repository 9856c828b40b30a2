// On a narrow screen the side columns are drawers, opened by <button data-drawer="id">.
const buttonOf = (drawer) => document.querySelector(`.topbar [data-drawer="${drawer.id}"]`);

export function setDrawer(drawer, open) {
  if (open && !buttonOf(drawer).checkVisibility()) return;
  drawer.classList.toggle("open", open);
  document.getElementById("main").inert = open && getComputedStyle(drawer).position === "fixed";
  buttonOf(drawer).setAttribute("aria-expanded", open);
  (open ? drawer.querySelector("a, button") : buttonOf(drawer)).focus();
}

function closeDrawers() {
  document.querySelectorAll(".drawer.open").forEach((drawer) => setDrawer(drawer, false));
}

addEventListener("click", ({ target }) => {
  const drawer = document.getElementById(target.closest("[data-drawer]")?.dataset.drawer);
  if (drawer) setDrawer(drawer, !drawer.classList.contains("open"));
  else if (target.matches(".drawer-backdrop")) closeDrawers();
});
addEventListener("keydown", (event) => {
  if (event.key === "Escape" && !event.defaultPrevented && !document.querySelector("dialog[open]")) closeDrawers();
});
matchMedia("(width < 1000px)").addEventListener("change", closeDrawers);
