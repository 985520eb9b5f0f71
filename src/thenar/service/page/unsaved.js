// Asking before work that is not saved is left.

const checks = [];

export function guard(isUnsaved) {
  checks.push(isUnsaved);
}

export const mayLeave = (unsaved) => !unsaved || confirm("This work is not saved. Leave it?");

addEventListener("beforeunload", (event) => checks.some((isUnsaved) => isUnsaved()) && event.preventDefault());
