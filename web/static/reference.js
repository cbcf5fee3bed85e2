// Runs the API reference's requests, and shows each reply in the place of its outline.
"use strict";

async function run({ run: address, body }, output) {
  const posted = body && { method: "POST", body, headers: { "Content-Type": "application/json" } };
  try {
    const reply = await fetch(address, posted || {});
    output.textContent = `${reply.status}\n${JSON.stringify(await reply.json(), null, 2)}`;
  } catch {
    output.textContent = output.dataset.silent;
  }
}

for (const button of all("[data-run]")) {
  const endpoint = button.closest(".endpoint");
  const command = endpoint.querySelector(".command");
  command.textContent = command.textContent.replace(/https?:/, location.protocol);
  button.parentElement.hidden = false;
  button.addEventListener("click", () => {
    const { warning } = button.dataset;
    if (!warning || confirm(warning)) run(button.dataset, endpoint.querySelector(".reply"));
  });
}
