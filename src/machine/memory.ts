export { GuestMemory, type PageFault } from "./v86/index.js";
