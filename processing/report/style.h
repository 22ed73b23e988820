#pragma once

#include <string_view>

namespace driftless::report {

// Blue is the result, grey the suit alone, and amber what to distrust.
inline constexpr std::string_view kStyle = R"css(
:root { --ink: #1c2430; --soft: #5b6676; --rule: #e2e6ec; --blue: #1f63c6; --grey: #8b95a3; --amber: #c96a00;
  --shade: #fde7c4; print-color-adjust: exact; }
body { margin: 0; background: #f3f5f8; color: var(--ink); font: 15px/1.45 system-ui, sans-serif; }
main { max-width: 1064px; margin: auto; padding: 28px 12px; }
header { padding: 0 min(32px, 4vw); }
section { margin-top: 20px; padding: 24px min(32px, 4vw); background: #fff; border: 1px solid var(--rule);
  border-radius: 10px; }
h1, h2, h3, p, figure, dl, dd { margin: 0; }
h1, h2, dt, dd { overflow-wrap: anywhere; }
h1 { font-size: 28px; }
h2 { font-size: 21px; }
h3 { margin: 28px 0 8px; font-size: 16px; }
p, dt, th, figcaption { color: var(--soft); }
.note, figcaption { margin-top: 6px; font-size: 13px; }
.swatch { display: inline-block; width: 12px; height: 12px; margin-right: 10px; border: 1px solid var(--soft);
  border-radius: 50%; }
.figures { display: flex; flex-wrap: wrap; gap: 8px 48px; margin-top: 14px; }
.figures dt { font-size: 13px; }
.figures dd { font-size: 24px; font-weight: 600; }
.columns { display: grid; grid-template-columns: 14fr 10fr; gap: 0 40px; }
.findings { margin-top: 8px; font-size: 14px; }
.findings div { display: grid; grid-template-columns: min(40%, 160px) 1fr; gap: 12px; padding: 6px 0;
  border-top: 1px solid var(--rule); }
.scroll { overflow-x: auto; }
.scroll svg, table { min-width: 720px; }
table { width: 100%; border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums; }
th { font-weight: 400; }
th, td { padding: 6px 16px 6px 0; border-bottom: 1px solid var(--rule); text-align: left; }
.stills { display: grid; grid-template-columns: repeat(4, 1fr); gap: 12px; }
img { display: block; width: 100%; aspect-ratio: 1; object-fit: contain; background: var(--ink); border-radius: 6px; }
figcaption b { color: var(--amber); }
.key { margin-right: 16px; white-space: nowrap; }
.key i { display: inline-block; width: 20px; margin-right: 6px; vertical-align: middle; }
i.fused { border-top: 2px solid var(--blue); }
i.suit { border-top: 2px dashed var(--grey); }
i.limit { border-top: 2px dotted var(--amber); }
i.shade { border-top: 12px solid var(--shade); }
svg { display: block; width: 100%; fill: none; stroke-linejoin: round; }
text { fill: var(--soft); font-size: 12px; dominant-baseline: central; }
text.middle { text-anchor: middle; }
text.end { text-anchor: end; }
text.title { fill: var(--ink); font-size: 13px; }
text.halo { fill: var(--ink); stroke: #fff; stroke-width: 4; paint-order: stroke; }
.grid { stroke: var(--rule); }
.axis { stroke: #b4bcc8; }
.fused { stroke: var(--blue); stroke-width: 1.6; }
.suit { stroke: var(--grey); stroke-width: 1.3; stroke-dasharray: 5 3; }
.limit { stroke: var(--amber); stroke-dasharray: 2 3; }
.doubted { stroke: var(--shade); stroke-width: 12; stroke-linecap: round; }
.shade { fill: var(--shade); }
.lane { fill: #f1f3f6; }
.good, .finish { fill: var(--blue); }
.bad { fill: var(--amber); }
.contact { fill: var(--soft); }
.start { fill: #fff; stroke: var(--blue); stroke-width: 2; }
.camera { fill: var(--ink); }
.view { fill: var(--ink); opacity: .18; }
.s1 { opacity: .25; }
.s2 { opacity: .5; }
.s3 { opacity: .75; }
@media (max-width: 720px) {
  .columns { grid-template-columns: 1fr; }
  .stills { grid-template-columns: 1fr 1fr; }
}
)css";

}  // namespace driftless::report
