// The examples on the empty page fill the form and run it.
import { run } from "./composer.js";
import { fill, forms, tray, typedValues } from "./workbench-form.js";

const starters = [...document.querySelectorAll("[data-starter]")];

// An example never overwrites text that the user has typed.
function offerWhatLosesNothing() {
  const typed = typedValues();
  for (const starter of starters) {
    const values = JSON.parse(starter.dataset.starter);
    starter.disabled = ["prompt", "schema"].some((name) => name in values && typed[name].trim());
  }
}

for (const starter of starters) {
  starter.addEventListener("click", async () => {
    const { starter: values, image } = starter.dataset;
    fill(JSON.parse(values));
    if (image) tray.addFiles([new File([await (await fetch(image)).blob()], "chart.png")]);
    run();
  });
}
if (starters.length) {
  for (const form of forms) form.addEventListener("input", offerWhatLosesNothing);
  offerWhatLosesNothing();
}
