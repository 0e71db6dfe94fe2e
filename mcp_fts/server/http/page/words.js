// Numbers, dates, places and paths, as a person reads them.

const PAGE_NAMES = { presentation: "slide", spreadsheet: "sheet" };
const dates = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeZone: "UTC" }); // as a bare day is parsed
const STANDINGS = { draft: "unsent draft", spam: "in spam", trash: "in the trash", cancelled: "cancelled" };
const DATE_LABELS = { metadata: "saved ", file: "file time " };

export const number = (count) => count.toLocaleString();
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

// Each part is isolated, so that a name which changes the writing direction cannot reorder the others.
export const dotted = (...parts) => parts.filter(Boolean).map((part) => `\u2068${part}\u2069`).join(" · ");

export function size(bytes) {
  const power = Math.min(3, Math.floor(Math.log10(bytes || 1) / 3));
  return `${Number((bytes / 1000 ** power).toPrecision(3))} ${["bytes", "kB", "MB", "GB"][power]}`;
}

export function language(code) {
  try {
    return new Intl.DisplayNames("en", { type: "language" }).of(code);
  } catch {
    return code;
  }
}

/** A document's standing, its file with its two nearest folders, its version, its date and its author. */
export function facts(found) {
  const path = found.path.split(found.path.startsWith("/") ? "/" : "\\").filter(Boolean).slice(-3).join("/");
  const date = found.date && (DATE_LABELS[found.date_source] ?? "") + dates.format(new Date(found.date));
  const version = found.version && !path.includes(found.version) && `${found.collection} ${found.version}`;
  return dotted(STANDINGS[found.standing], version, found.member ? `${path} › ${found.member}` : path, date, found.author);
}

const typeAt = (place, fileType) => (place.attachment ? place.attachment_type : fileType);

/** The name of the sheet that a place is on, which is its outermost heading. */
export const sheetName = (place, fileType) => typeAt(place, fileType) === "spreadsheet" && place.page && place.heading?.split(" > ")[0];

export function page(place, fileType) {
  const { attachment, page, page_label: label, row, ocr, quoted, role, role_detail: detail } = place;
  const name = PAGE_NAMES[typeAt(place, fileType)] ?? "page";
  return dotted(attachment, page && `${name} ${page}${label ? ` (${label})` : ""}`, row && `row ${row}`, ocr && "read by OCR", quoted && "quoted from an earlier mail", role && [role, detail].filter(Boolean).join(" "));
}

/** What a reader should know before trusting a document's text. */
export function cautions(found) {
  return [
    found.offline && "Its folder cannot be reached now; this is the text as last indexed.",
    found.stale && `This is its last readable text: ${found.stale}`,
  ].filter(Boolean);
}
