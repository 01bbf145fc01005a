// The page's entry point. Everything here is an extra: the book reads well without it.
import { addCopyButtons } from "./copy.js";

for (const block of document.querySelectorAll(".block[data-copy]")) addCopyButtons(block);
if (document.querySelector("[data-explorable]")) import("../explorables/index.js");
