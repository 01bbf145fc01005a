// Buttons that copy a block as clean code, alone or with the set-up that it needs.

/** The block's code, with no prompts or output. */
export const codeOf = (block) => block.dataset.copy || block.querySelector(".source").textContent;

export function addButton(block, label, onClick) {
  const button = Object.assign(document.createElement("button"), { textContent: label });
  button.addEventListener("click", () => onClick(button));
  block.querySelector(".actions").append(button);
  return button;
}

export function addCopyButtons(block) {
  const { setup, check } = block.dataset;
  block.append(Object.assign(document.createElement("div"), { className: "actions" }));
  addCopyButton(block, "Copy", () => [codeOf(block)]);
  if (setup || check) addCopyButton(block, "Copy with set-up", () => [setup, codeOf(block), check]);
}

function addCopyButton(block, label, parts) {
  addButton(block, label, async (button) => {
    await navigator.clipboard.writeText(parts().filter(Boolean).join("\n\n") + "\n");
    button.textContent = "Copied";
    setTimeout(() => (button.textContent = label), 1500);
  });
}
