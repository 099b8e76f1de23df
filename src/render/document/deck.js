const slides = [...document.querySelectorAll("body > section")];
const current = () => Math.min(Math.max(parseInt(location.hash.slice(1)) || 1, 1), slides.length);
const show = () => slides.forEach((slide, at) => slide.classList.toggle("shown", at + 1 === current()));
const scale = () => document.body.style.setProperty("--scale", Math.min(innerWidth / 1280, innerHeight / 720));

// A slide that holds too much is shrunk until all of it shows.
for (const content of slides.map(slide => slide.firstElementChild)) {
  const overflows = () => content.getBoundingClientRect().height > 648 || content.scrollWidth > content.clientWidth + 1;
  for (let zoom = 0.96; overflows() ? zoom > 0.2 : false; zoom *= 0.96) content.style.zoom = zoom;
}

addEventListener("keydown", event => {
  const step = { ArrowRight: 1, ArrowDown: 1, PageDown: 1, " ": 1, ArrowLeft: -1, ArrowUp: -1, PageUp: -1, Home: -1e3, End: 1e3 }[event.key];
  if (step) location.hash = Math.min(Math.max(current() + step, 1), slides.length);
});
addEventListener("hashchange", show);
addEventListener("resize", scale);
scale();
show();
