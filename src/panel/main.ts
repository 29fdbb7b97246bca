import type { CompareState, HostMessage, MetricsState } from '../protocol/panel';
import { compareView } from './compare/view';
import type { Part } from './dom';
import { host } from './host';
import { metricsView } from './metrics/view';

let metrics: Part<MetricsState> | undefined;
let compare: Part<CompareState> | undefined;

function mount<State>(view: Part<State>): Part<State> {
  document.body.append(view.element);
  return view;
}

window.addEventListener('message', ({ data: { state, bookmark } }: MessageEvent<HostMessage>) => {
  host.setState(bookmark);
  if (state.view === 'metrics') (metrics ??= mount(metricsView())).update(state);
  else (compare ??= mount(compareView())).update(state);
});

host.postMessage({ type: 'ready' });
