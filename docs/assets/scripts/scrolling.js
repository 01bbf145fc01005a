// Whatever has to be scrolled to be read must be reachable by keyboard, and nothing else should be.

const SCROLLERS = ".block pre, .equation > div, .md-typeset__scrollwrap";

export function makeScrollersFocusable() {
  const observer = new ResizeObserver((entries) => entries.forEach(({ target }) => update(target)));
  const observe = () => {
    observer.disconnect();
    for (const scroller of document.querySelectorAll(SCROLLERS)) observer.observe(scroller);
  };
  document$.subscribe(observe); // Material has wrapped the tables by then
  document.fonts.addEventListener("loadingdone", observe);
}

function update(scroller) {
  if (scroller.scrollWidth > scroller.clientWidth) scroller.tabIndex = 0;
  else if (!scroller.matches(".live")) scroller.removeAttribute("tabindex");
}
