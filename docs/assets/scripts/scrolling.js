// Whatever has to be scrolled to be read must be reachable by keyboard, and nothing else should be.

const SCROLLERS = ".block pre, .equation > div, .md-typeset__scrollwrap";

export function makeScrollersFocusable() {
  const observer = new ResizeObserver((entries) => update(entries.map(({ target }) => target)));
  const observe = () => {
    observer.disconnect();
    for (const scroller of document.querySelectorAll(SCROLLERS)) observer.observe(scroller);
  };
  document$.subscribe(observe); // Material has wrapped the tables by then
  document.fonts.addEventListener("loadingdone", observe);
}

/** Measure them all before changing any, or the page is laid out afresh for each. */
function update(scrollers) {
  const overflows = scrollers.map((scroller) => scroller.scrollWidth > scroller.clientWidth);
  scrollers.forEach((scroller, index) => {
    if (overflows[index]) scroller.tabIndex = 0;
    else if (!scroller.matches(".live")) scroller.removeAttribute("tabindex");
  });
}
