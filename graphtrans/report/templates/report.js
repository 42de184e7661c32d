const search = document.getElementById("search");
const found = document.getElementById("found");
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const MOST_OPEN = 12;

const causes = [...document.querySelectorAll(".cause")].map((shelf) => ({
  shelf,
  total: shelf.querySelector(".count").textContent,
  failures: [...shelf.querySelectorAll(".failure")].map((failure) => {
    const parts = [shelf.querySelector(".name"), ...failure.querySelectorAll("bdi, p")];
    return { failure, text: plain(parts.map((part) => part.textContent).join("\n")) };
  }),
}));

search.addEventListener("input", () => {
  const wanted = plain(search.value.trim());
  let shown = 0;
  document.body.classList.toggle("searching", Boolean(wanted));
  for (const { shelf, total, failures } of causes) {
    let own = 0;
    for (const { failure, text } of failures) {
      failure.hidden = !text.includes(wanted);
      if (!failure.hidden) own += 1;
      failure.open = !failure.hidden && (wanted ? shown + own <= MOST_OPEN : own <= 2);
    }
    shelf.hidden = own === 0;
    for (const more of shelf.querySelectorAll(".more")) more.open = Boolean(wanted);
    shelf.querySelector(".count").textContent = wanted ? `${own} of ${total}` : total;
    shown += own;
  }
  found.textContent = wanted ? `${shown} found` : "";
});
