// The scripts' own texts in the page's language. The English is the key.
const words = JSON.parse(document.querySelector("#words").textContent);

export const language = document.documentElement.lang;

export function _(text, values = {}) {
  return (words[text] ?? text).replace(/\{(\w+)\}/g, (whole, key) => values[key]);
}
