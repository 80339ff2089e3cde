const sprite = document.querySelector<HTMLElement>("[data-icons]")?.dataset.icons;

/** Render an icon from the sprite, which has only those that a template such as composer/editor_script.html names. */
export function Icon({ name }: { name: string }) {
  return (
    <svg class="icon" aria-hidden="true">
      <use href={`${sprite}#${name}`} />
    </svg>
  );
}

interface ToolButtonProps {
  icon: string;
  label: string;
  isOn?: boolean;
  isDisabled?: boolean;
  onClick: () => void;
}

export function ToolButton({ icon, label, isOn, isDisabled, onClick }: ToolButtonProps) {
  return (
    <button
      type="button"
      class="quiet"
      aria-label={label}
      title={label}
      aria-pressed={isOn}
      disabled={isDisabled}
      onClick={onClick}
    >
      <Icon name={icon} />
    </button>
  );
}
