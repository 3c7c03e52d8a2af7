// The page's elements. Text goes in only by `textContent`, so a name from a file is never markup.

const MESSAGE_MILLISECONDS = 10_000;
const MAX_MESSAGE_LENGTH = 300;

export function element<T extends HTMLElement>(id: string): T {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found as T;
}

let messageTimer = 0;

export function showMessage(text: string, lasts: "a while" | "until replaced" = "a while"): void {
  element("message").textContent =
    text.length > MAX_MESSAGE_LENGTH ? `${text.slice(0, MAX_MESSAGE_LENGTH)}…` : text;
  window.clearTimeout(messageTimer);
  if (text && lasts === "a while") messageTimer = window.setTimeout(showMessage, MESSAGE_MILLISECONDS, "");
}

export function reasonOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Calls `open` with the files that are dropped on the page, in folders too, or picked by its button. */
export function onFiles(open: (files: File[]) => void): void {
  const picker = element<HTMLInputElement>("file");
  const offer = (files: File[]): void => {
    if (files.length > 0) open(files);
  };
  element("open").addEventListener("click", () => picker.click());
  picker.addEventListener("change", () => {
    offer([...(picker.files ?? [])]);
    // Else the same file could not be picked again after an edit.
    picker.value = "";
  });
  for (const type of ["dragover", "dragleave", "drop"] as const) {
    window.addEventListener(type, (event) => {
      event.preventDefault();
      document.body.classList.toggle("dragging", type === "dragover");
      if (type !== "drop" || !event.dataTransfer) return;
      const folders = Array.from(event.dataTransfer.items, (it) => it.webkitGetAsEntry()).filter(
        (it) => it?.isDirectory,
      );
      const files = [...event.dataTransfer.files];
      if (folders.length === 0) return offer(files);
      Promise.all(folders.map((folder) => filesIn(folder as FileSystemEntry)))
        .then((inside) => offer([...files, ...inside.flat()]))
        .catch((error) => showMessage(`Cannot read the folder: ${reasonOf(error)}`));
    });
  }
}

async function filesIn(entry: FileSystemEntry): Promise<File[]> {
  if (entry.isFile)
    return [await new Promise<File>((...done) => (entry as FileSystemFileEntry).file(...done))];
  const [reader, files] = [(entry as FileSystemDirectoryEntry).createReader(), [] as File[]];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((...done) => reader.readEntries(...done));
    if (batch.length === 0) return files;
    files.push(...(await Promise.all(batch.map(filesIn))).flat());
  }
}
