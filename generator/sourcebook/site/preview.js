// Only in the preview: shows mistakes over the page, and reloads it after a sound change.
(() => {
  const pageVersion = document.currentScript.dataset.version;
  const pause = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));

  function show(mistakes, hasErrors) {
    document.getElementById("sb-mistakes")?.remove();
    if (!mistakes.length) return;
    const box = Object.assign(document.createElement("details"), { id: "sb-mistakes", open: hasErrors });
    box.style.cssText = `position: fixed; z-index: 100; inset: auto 12px 12px ${hasErrors ? "12px" : "auto"};
      max-width: calc(100vw - 24px); max-height: 70vh; overflow: auto; box-sizing: border-box;
      padding: 10px 16px; border-radius: 6px; border-top: 4px solid ${hasErrors ? "#ff6b6b" : "#ffc857"};
      background: #20232b; color: #f3f4f7; box-shadow: 0 4px 24px #0008; font: 14px/1.5 system-ui`;
    const summary = document.createElement("summary");
    summary.textContent = hasErrors ? "The site cannot be built. The page below is the last sound one." : "Warnings";
    const text = document.createElement("pre");
    text.style.cssText = "margin: 10px 0 0; white-space: pre-wrap; overflow-wrap: anywhere; font: 13px/1.5 monospace";
    const errorsFirst = [...mistakes].sort(([one], [other]) => one.localeCompare(other));
    text.textContent = errorsFirst.map(([, message]) => message).join("\n\n");
    box.append(summary, text);
    document.body.append(box);
  }

  async function follow() {
    let seen = "";
    for (;;) {
      // A browser allows few connections to one host, so hidden tabs hold none.
      while (document.hidden) await pause(300);
      try {
        const { version, mistakes } = await (await fetch(`/__sourcebook/status?${seen}`)).json();
        const hasErrors = mistakes.some(([severity]) => severity === "error");
        if (version !== pageVersion && !hasErrors) return location.reload();
        if (version !== seen) show(mistakes, hasErrors);
        seen = version;
      } catch {
        await pause(1000);
      }
    }
  }

  follow();
})();
