// Chromium's options for having a raw video (.y4m) as its camera, round and round.
export const withCamera = (options, clip, moreArgs = []) => ({
  ...options,
  args: [
    ...options.args,
    "--use-fake-device-for-media-stream",
    "--use-fake-ui-for-media-stream",
    `--use-file-for-fake-video-capture=${clip}`,
    ...moreArgs,
  ],
});
