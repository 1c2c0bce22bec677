// What the relay runs when no daemon answers.
import { locate } from '../state/locations.ts';
import { loadInProcess } from './code-cache.ts';

const [state = '', config = ''] = process.argv.slice(2);
void loadInProcess(state).answerRelay({ ...locate(process.env), state, config });
