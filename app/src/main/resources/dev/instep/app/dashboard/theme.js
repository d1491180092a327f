// Light or dark: the system's choice, until the button is used.

import { byId } from "./dom.js";

const CHOICE = "instep-theme";
const system = matchMedia("(prefers-color-scheme: dark)");

function apply() {
  const theme = localStorage.getItem(CHOICE) ?? (system.matches ? "dark" : "light");
  const other = theme === "dark" ? "Light" : "Dark";
  document.documentElement.dataset.theme = theme;
  byId("theme").textContent = other;
  byId("theme").ariaLabel = `${other} theme`;
  dispatchEvent(new Event("themechange"));
}

byId("theme").addEventListener("click", () => {
  localStorage.setItem(CHOICE, document.documentElement.dataset.theme === "dark" ? "light" : "dark");
  apply();
});
system.addEventListener("change", apply);
apply();
