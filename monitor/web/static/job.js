// Keeps a job's progress up to date, and moves on when it ends. Without this, the page reloads itself.
async function follow() {
  const response = await fetch(location.href, { headers: { Accept: "application/json" } }).catch(() => null);
  const job = response?.ok ? await response.json().catch(() => null) : null;
  if (job ? !job.running : response?.status < 500) return location.replace(location.href);
  const doing = document.getElementById("doing");
  const words = job?.doing ?? "The server cannot be reached. Trying again";
  if (doing.textContent !== words) doing.textContent = words;
  const bar = document.querySelector("#job progress");
  if (Number.isInteger(job?.percent)) bar.value = job.percent;
  else bar.removeAttribute("value");
  setTimeout(follow, 700);
}
if (document.getElementById("job")) setTimeout(follow, 300);
