import 'uplot/dist/uPlot.min.css';
import './styles/base.css';
import './styles/layout.css';
import './styles/pages.css';
import { render } from 'preact';
import { App } from './app.tsx';

render(<App />, document.body);
