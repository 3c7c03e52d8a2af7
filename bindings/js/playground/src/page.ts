// The page's elements. Text goes in only by `textContent`, so a name from a file is never markup.

const MESSAGE_MILLISECONDS = 10_000;
const MAX_MESSAGE_LENGTH = 300;

export function element<T extends HTMLElement>(id: string): T {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found as T;
}

let messageTimer = 0;

export function showMessage(text: string): void {
  element("message").textContent =
    text.length > MAX_MESSAGE_LENGTH ? `${text.slice(0, MAX_MESSAGE_LENGTH)}…` : text;
  window.clearTimeout(messageTimer);
  if (text) messageTimer = window.setTimeout(showMessage, MESSAGE_MILLISECONDS, "");
}

export function reasonOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Calls `open` with each file that is dropped on the page or picked by its button. */
export function onFile(open: (file: File) => void): void {
  const picker = element<HTMLInputElement>("file");
  element("open").addEventListener("click", () => picker.click());
  picker.addEventListener("change", () => {
    if (picker.files?.[0]) open(picker.files[0]);
    // Else the same file could not be picked again after an edit.
    picker.value = "";
  });
  for (const type of ["dragover", "dragleave", "drop"] as const) {
    window.addEventListener(type, (event) => {
      event.preventDefault();
      document.body.classList.toggle("dragging", type === "dragover");
      if (type === "drop" && event.dataTransfer?.files[0]) open(event.dataTransfer.files[0]);
    });
  }
}
