import { Models, type ModelFile } from './models.ts';

export const allModels = new Models(import.meta.glob<ModelFile>('./programs/*.ts', { eager: true }));
