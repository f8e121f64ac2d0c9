// Follows the app's own links without reloading the page, and saves HTML pictures as images.
// Streamlit's sanitiser drops a script that contains a less-than sign.
if (!window.corrtopic) {
  const scrollToSection = (id, triesLeft = 100) => {
    const section = document.querySelector(`.stApp[data-test-script-state="notRunning"] #${CSS.escape(id)}`);
    if (section) section.scrollIntoView({ behavior: "smooth" });
    else if (triesLeft) setTimeout(scrollToSection, 100, id, triesLeft - 1);
  };

  const go = (href) => {
    const url = new URL(href, location.href);
    if (url.hash) setTimeout(scrollToSection, 100, url.hash.slice(1));
    url.hash = "";
    const samePage = url.pathname === location.pathname;
    if (url.href !== location.href) history.pushState({}, "", url);
    // Streamlit reruns from the address, as it does for Back.
    dispatchEvent(new PopStateEvent("popstate"));
    if (!samePage) document.querySelector('[data-testid="stMain"]').scrollTo(0, 0);
  };
  window.corrtopic = { go };

  const savePicture = async (picture, name) => {
    const { offsetWidth: width, offsetHeight: height } = picture;
    const { colorScheme, color, fontSize, fontFamily } = getComputedStyle(picture);
    const page = document.createElement("div");
    Object.assign(page.style, { colorScheme, color, fontSize, fontFamily, width: `${width}px` });
    Object.assign(page.style, { background: "var(--ct-paper)", padding: "16px 16px 160px" });
    const styles = [...document.querySelectorAll("style")].filter((style) => style.textContent.includes("--ct-"));
    page.append(...[...styles, picture].map((node) => node.cloneNode(true)));

    const size = { width: width + 32, height: height + 32 };
    const [svg, frame] = ["svg", "foreignObject"].map((tag) => {
      const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
      Object.entries(size).forEach(([side, length]) => element.setAttribute(side, length));
      return element;
    });
    svg.appendChild(frame).append(page);
    const image = new Image();
    image.src = "data:image/svg+xml," + encodeURIComponent(new XMLSerializer().serializeToString(svg));
    await image.decode();

    const canvas = Object.assign(document.createElement("canvas"), { width: 2 * size.width, height: 2 * size.height });
    canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
    Object.assign(document.createElement("a"), { href: canvas.toDataURL(), download: `${name}.png` }).click();
  };

  document.addEventListener("click", (event) => {
    const clicked = (selector) => event.composedPath().find((node) => node.matches?.(selector));
    const save = clicked(".ct-picture > button");
    if (save) savePicture(save.previousElementSibling, save.value);

    const link = clicked('a[href^="./"]');
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.defaultPrevented) return;
    event.preventDefault();
    go(link.href);
    if (link.closest(".ct-nav") && matchMedia("(max-width: 767px)").matches) {
      document.querySelector('[data-testid="stSidebarCollapseButton"] button')?.click();
    }
  });

  const followPoint = ({ points: [point] }) => {
    const href = point.data.meta?.links?.[point.pointNumber];
    if (href) go(href);
  };
  document.addEventListener("pointerover", (event) => {
    const plot = event.target.closest?.(".js-plotly-plot");
    plot?.removeListener?.("plotly_click", followPoint);
    plot?.on?.("plotly_click", followPoint);
  });
}
