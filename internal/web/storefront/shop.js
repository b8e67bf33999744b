// Every page works without this file. It adds ticking clocks and a few conveniences.

// A countdown starts from the time left by the server's clock, so a wrong clock here changes nothing.
const [arrival] = performance.getEntriesByType("navigation");
const loadedAt = Date.now() - (performance.now() - arrival.responseStart);
const countdowns = document.querySelectorAll(".countdown");

function run(countdown, from) {
  const end = from + Number(countdown.dataset.left);
  const tick = () => {
    if (!countdown.isConnected) return;
    const left = Math.max(0, Math.ceil((end - Date.now()) / 1000));
    const two = (n) => String(Math.floor(n)).padStart(2, "0");
    const days = left >= 86400 ? countdown.dataset.days.replace("{count}", Math.floor(left / 86400)) + " " : "";
    const hours = left >= 3600 ? two((left / 3600) % 24) + ":" : "";
    countdown.querySelector("b").textContent = `${days}${hours}${two((left / 60) % 60)}:${two(left % 60)}`;
    if (left > 0) {
      setTimeout(tick, (end - Date.now()) % 1000 || 1000);
    } else if (!countdown.closest("[data-stay]")) {
      setTimeout(() => location.replace(location.href.split("#")[0]), 500 + Math.random() * 1500); // a crowd must not come back as one
    }
  };
  countdown.classList.add("live");
  tick();
}
for (const countdown of countdowns) run(countdown, loadedAt);

// A poll brings a new countdown, because the shop's clock may have stopped meanwhile.
new MutationObserver(() => {
  for (const countdown of document.querySelectorAll(".countdown:not(.live)")) run(countdown, Date.now());
}).observe(document.body, { childList: true, subtree: true });

// Going back can show a stored copy of a page, whose time left is long out of date.
if (countdowns.length > 0 && arrival.type === "back_forward" && arrival.transferSize === 0) {
  location.reload();
}

// A form that was throttled, as in a crowd at one address, is sent again without another press.
const resend = document.querySelector("[data-resend-in]");
if (resend) {
  const form = resend.previousElementSibling;
  const timer = setTimeout(() => form.requestSubmit(), Number(resend.dataset.resendIn));
  resend.hidden = false;
  // Whoever has pressed the button, or has left, must not have it sent once more on coming back.
  for (const type of ["submit", "pagehide"]) addEventListener(type, () => clearTimeout(timer));
  addEventListener("pagehide", () => (resend.hidden = true));
}

// Each country has its own fields. What was typed is carried over to them.
const countryFields = document.querySelector("#country-fields");

function requireFields() {
  for (const field of countryFields?.querySelectorAll("[aria-required=true]") ?? []) field.required = true;
}
requireFields();

async function showFieldsOf(country) {
  const code = country.value;
  const answer = await fetch(`${country.dataset.fields}&country=${code}`);
  const html = await answer.text();
  if (!answer.ok || country.value !== code) return;
  const typed = new FormData(country.form);
  const focused = countryFields.querySelector(":focus")?.name;
  if (typed.get("fields_for")) typed.delete("region");
  countryFields.innerHTML = html;
  for (const field of countryFields.querySelectorAll("label [name]")) {
    const value = typed.get(field.name) ?? "";
    const same = (text) => text.toLowerCase() === value.trim().toLowerCase();
    field.value = field.options ? ([...field.options].find((o) => same(o.value) || same(o.text))?.value ?? "") : value;
    if (field.name === focused) field.focus();
  }
  requireFields();
}

// The total follows the fields that change it.
document.addEventListener("change", async ({ target }) => {
  if (target.name === "country") {
    // If the new fields do not come, the old ones must not hold the form back.
    for (const field of countryFields.querySelectorAll("[aria-required]")) field.required = false;
    await showFieldsOf(target).catch(() => {});
  }
  if (["country", "region", "coupon"].includes(target.name)) document.querySelector("#update")?.click();
});

// The form's draft is kept as it is typed. The server fills the next form in from it.
const checkout = document.querySelector("#checkout");
checkout?.addEventListener("input", () => {
  const kept = [...checkout.querySelectorAll("label [name], [name=signed_in], [name=fields_for]")].map((field) => field.name);
  const draft = String(new URLSearchParams([...new FormData(checkout)].filter(([name]) => kept.includes(name))));
  const secure = location.protocol === "https:" ? "; secure" : "";
  if (draft.length <= 3072) document.cookie = `checkout_draft=${draft}; path=/checkout; max-age=3600; samesite=lax${secure}`;
});

// A total that could not be updated gives way to the reason: the server's, if it sent one of its pages.
for (const type of ["htmx:error", "htmx:response:error"]) {
  checkout?.addEventListener(type, ({ detail }) => {
    const total = checkout.querySelector("#total");
    const said = new DOMParser().parseFromString(detail.ctx?.text ?? "", "text/html").querySelector(".sheet p");
    total.replaceChildren(Object.assign(document.createElement("p"), { className: "note", textContent: said?.textContent ?? total.dataset.failed }));
  });
}

// Everyone gets the same product page, so the browser marks each showing of it. That tells a double click from adding one more.
// A mark that nobody can guess also makes a new shopper a guest at once. A short one has the server check that cookies work.
let showing = "";
addEventListener("pageshow", () => {
  const random = crypto.getRandomValues(new Uint8Array(navigator.cookieEnabled ? 16 : 4));
  showing = Array.from(random, (byte) => byte.toString(16).padStart(2, "0")).join("");
});
document.querySelector(".product form")?.addEventListener("submit", ({ target, submitter }) => {
  target.querySelector("[name=click]")?.remove();
  if (submitter?.formMethod !== "get") target.append(Object.assign(document.createElement("input"), { type: "hidden", name: "click", value: showing }));
});

// A mailed code follows a #, so that it reaches no access log.
function readCode() {
  const code = new URLSearchParams(location.hash.slice(1)).get("code");
  const field = document.querySelector("input[name=code]");
  if (code && field) field.value = code;
}
readCode();
addEventListener("hashchange", readCode);

// A thumbnail slides the gallery without moving the page or adding to its history.
for (const thumb of document.querySelectorAll(".thumbs a")) {
  thumb.addEventListener("click", (event) => {
    event.preventDefault();
    document.querySelector(thumb.hash).scrollIntoView({ block: "nearest" });
  });
}
