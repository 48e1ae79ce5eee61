// What `device: auto` runs: `try-device.js <device>`. It prints whether CUDA works, or the timings of WebGPU and the CPU.
import { whyNot } from '@threadwise/autograd';
import { timeSampleSteps } from '@threadwise/models';

const found =
  process.argv[2] === 'cuda'
    ? (await whyNot('cuda')).length === 0
    : { webgpu: await timeSampleSteps('webgpu'), cpu: await timeSampleSteps('cpu') };
console.log(JSON.stringify(found));
