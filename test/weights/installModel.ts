import { resolveModel } from '../../src/weights/hub';

resolveModel(process.argv[2]).catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
