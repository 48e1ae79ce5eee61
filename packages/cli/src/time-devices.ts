// What `device: auto` runs to choose between the CPU and WebGPU. It prints a Timing for each.
import { timeSampleSteps } from '@threadwise/models';

const webgpu = await timeSampleSteps('webgpu');
console.log(JSON.stringify({ webgpu, cpu: await timeSampleSteps('cpu') }));
