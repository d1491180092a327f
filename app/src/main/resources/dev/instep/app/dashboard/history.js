// The cards for what was last verified, found and healed.

import { element } from "./dom.js";
import { ago, capital, count, number } from "./words.js";

const DOERS = { audit: "the audit", verify: "verify", mend: "a requested repair", repair: "a repair", load: "a load" };

const differences = (pass) => pass.missing + pass.wrong + pass.extra + pass.state;

const card = (title, lead, level, detail, ...more) => [
  element("h3", {}, title),
  element("p", { class: "lead", "data-level": level }, lead),
  element("p", { class: "muted" }, detail),
  ...more,
];

export function verified({ status, audit_rate, progress }, nowMs) {
  const pass = status.history.verified;
  const audit = progress.find(({ purpose }) => purpose === "audit");
  const underWay = audit
    ? [
        element("p", { class: "between" }, element("span", {}, "Audit under way"), `${Math.floor(audit.share * 100)}%`),
        element("progress", { value: audit.share, "aria-label": "Audit" }),
      ]
    : [];
  if (!pass) {
    const next = audit_rate > 0 ? "The audit compares every key in the background." : "The audit is off.";
    return card("Last verified", "Not yet", null, `${next} Run 'instep verify' to compare now.`, ...underWay);
  }
  const found = differences(pass);
  const lead = found === 0 ? "Every key was right" : count(found, "difference") + (pass.purpose === "verify" ? "" : ", mended");
  const detail = `${capital(ago(pass.at_ms, nowMs))}, by ${DOERS[pass.purpose]}, over ${count(pass.rows, "row")}.`;
  return card("Last verified", lead, found > 0 && pass.purpose === "verify" ? "bad" : "good", detail, ...underWay);
}

export function found({ status }, nowMs) {
  const pass = status.history.found;
  if (!pass) return card("Last found", "No differences", null, "No pass has met a missing, wrong or extra entry.");
  const lead = [[pass.missing, "missing"], [pass.wrong, "wrong"], [pass.extra, "extra"], [pass.state, "in bookkeeping"]]
    .filter(([amount]) => amount > 0)
    .map(([amount, kind]) => `${number(amount)} ${kind}`)
    .join(", ");
  const examples = pass.examples.map((example) => element("code", {}, example));
  return card("Last found", lead, null, `${capital(ago(pass.at_ms, nowMs))}, by ${DOERS[pass.purpose]}.`, ...examples);
}

export function healed({ status }, nowMs) {
  const pass = status.history.healed;
  if (!pass) return card("Last healed", "Nothing yet", null, "No load or repair has ended.");
  const when = capital(ago(pass.at_ms, nowMs));
  const why = pass.why ? ` Reason: ${pass.why}.` : "";
  return pass.purpose === "load"
    ? card("Last loaded", count(pass.rows, "row"), null, `${when}.${why}`)
    : card("Last healed", `${count(differences(pass), "difference")} mended`, null, `${when}, by ${DOERS[pass.purpose]}.${why}`);
}
