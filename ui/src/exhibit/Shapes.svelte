<!-- Paints a drawing in the theme's colours. Where each shape goes was settled by the code that draws the exports. -->
<script lang="ts">
  import type { Drawing, Spot, Tone } from '../api';

  let { drawing, onpick }: { drawing: Drawing; onpick: (spot: Spot) => void } = $props();

  /** Our typeface is wider than the one that the text was measured in. */
  const TEXT_SHARE = 0.92;
  const TONES: Record<Tone & string, string> = {
    ink: '--ink',
    soft: '--ink-soft',
    rule: '--line',
    accent: '--accent',
    caution: '--low',
    alert: '--very-low',
  };

  let pointed = $state.raw<{ spot: Spot; x: number; y: number }>();

  const colour = (tone: Tone) => `var(${typeof tone === 'string' ? TONES[tone] : `--series-${tone.series}`})`;

  /** Of the spots under the pointer, the one whose middle is nearest. */
  function spotAt({ clientX, clientY, currentTarget }: MouseEvent & { currentTarget: Element }) {
    const frame = currentTarget.getBoundingClientRect();
    const scale = drawing.width / frame.width;
    const [x, y] = [(clientX - frame.x) * scale, (clientY - frame.y) * scale];
    const offsets = ({ bounds }: Spot): [number, number] => [
      Math.abs(bounds.x + bounds.width / 2 - x),
      Math.abs(bounds.y + bounds.height / 2 - y),
    ];
    const [spot] = drawing.spots
      .filter((each) => offsets(each)[0] <= each.bounds.width / 2 && offsets(each)[1] <= each.bounds.height / 2)
      .sort((a, b) => Math.hypot(...offsets(a)) - Math.hypot(...offsets(b)));
    return spot && { spot, x: x / drawing.width, y: y / drawing.height };
  }

  function onclick(event: MouseEvent & { currentTarget: Element }) {
    const spot = spotAt(event)?.spot;
    if (spot?.opens) onpick(spot);
  }
</script>

<div class="shapes">
  <!-- svelte-ignore a11y_click_events_have_key_events, a11y_no_noninteractive_element_interactions (the figure's table has the same links) -->
  <svg
    role="img"
    aria-label="Figure: {drawing.label}. “Show as a table” gives its numbers."
    viewBox="0 0 {drawing.width} {drawing.height}"
    font-size={drawing.text_size * TEXT_SHARE}
    class={{ pickable: pointed?.spot.opens }}
    onpointermove={(event) => (pointed = spotAt(event))}
    onpointerleave={() => (pointed = undefined)}
    {onclick}
  >
    {#each drawing.shapes as shape, index (index)}
      {#if shape.kind === 'box'}
        <rect {...shape.bounds} fill={colour(shape.tone)} fill-opacity={shape.opacity} />
      {:else if shape.kind === 'area'}
        <polygon points={shape.points.join(' ')} fill={colour(shape.tone)} fill-opacity={shape.opacity} />
      {:else if shape.kind === 'line'}
        <polyline
          points={shape.points.join(' ')}
          fill="none"
          stroke={colour(shape.tone)}
          stroke-width={shape.width}
          stroke-dasharray={shape.dashes.join(' ') || undefined}
        />
      {:else}
        <text
          transform="translate({shape.x} {shape.y}) rotate({shape.angle})"
          text-anchor={shape.anchor}
          font-weight={shape.is_bold ? 620 : undefined}
          fill={colour(shape.tone)}
        >
          {shape.text}
        </text>
      {/if}
    {/each}
    {#if pointed}<rect class="pointed" {...pointed.spot.bounds} rx="2" />{/if}
  </svg>
  {#if pointed}
    {const [name, ...details] = $derived(pointed.spot.tip.split('\n'))}
    <div
      class={['tip card small figures', { left: pointed.x > 0.55, above: pointed.y > 0.5 }]}
      role="tooltip"
      style:left="{100 * pointed.x}%"
      style:top="{100 * pointed.y}%"
    >
      <strong>{name}</strong>
      {#each details as detail, index (index)}<p>{detail}</p>{/each}
    </div>
  {/if}
</div>

<style>
  .shapes {
    position: relative;
  }

  svg {
    display: block;
    width: 100%;
    overflow: visible;
    text-rendering: geometricPrecision;
  }

  .pickable {
    cursor: pointer;
  }

  .pointed {
    fill: var(--hover);
    stroke: var(--ink-soft);
    stroke-width: 0.5;
  }

  .tip {
    --across: 14px;
    --down: 12px;
    position: absolute;
    z-index: 2;
    width: max-content;
    max-width: 42%;
    padding: 5px 9px;
    border-radius: 7px;
    box-shadow: var(--shadow-raised);
    translate: var(--across) var(--down);
    pointer-events: none;
  }

  .left {
    --across: calc(-100% - 14px);
  }

  .above {
    --down: calc(-100% - 12px);
  }

  strong {
    font-weight: 600;
  }
</style>
