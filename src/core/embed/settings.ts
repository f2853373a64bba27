import { text } from '../config/setting.ts';
import { DEFAULT_MODEL } from './catalogue.ts';

export const embedSettings = {
  'embedding.model': text(DEFAULT_MODEL, 'A model’s name, a hub repository or a folder; with a url, its name there'),
  'embedding.url': text('', 'An OpenAI-compatible endpoint to use instead, such as http://127.0.0.1:11434/v1'),
  'embedding.key_variable': text('AML_EMBEDDING_KEY', 'The environment variable that holds the endpoint’s key'),
};
